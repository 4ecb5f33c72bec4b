package io.dpsub.sql.bind;

import io.dpsub.sql.syntax.FromSyntax.Side;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A join as written. Within one block, its relations identify it.
 *
 * @param on the conjuncts of its ON clause
 */
public record BoundJoin(
    Side side,
    FromNode left,
    FromNode right,
    List<String> using,
    boolean natural,
    List<Term> on,
    long relations)
    implements FromNode {

  public BoundJoin(
      Side side,
      FromNode left,
      FromNode right,
      List<String> using,
      boolean natural,
      List<Term> on) {
    this(side, left, right, using, natural, on, left.relations() | right.relations());
  }

  public static BoundJoin cross(FromNode left, FromNode right) {
    return new BoundJoin(Side.INNER, left, right, List.of(), false, List.of());
  }

  @Override
  public List<FromItem> items() {
    return Stream.concat(left.items().stream(), right.items().stream()).toList();
  }

  public boolean mergesColumns() {
    return natural || !using.isEmpty();
  }

  /** Whether its right input reads its siblings. */
  public boolean lateral() {
    return right instanceof FromItem item && item.dependencies() != 0;
  }

  /** The relations that this join can fill with NULLs. */
  public long nullable() {
    return (side.extendsLeft() ? left.relations() : 0)
        | (side.extendsRight() ? right.relations() : 0);
  }

  /** The joins at or below a node, each before those below it. */
  public static List<BoundJoin> below(FromNode root) {
    List<BoundJoin> joins = new ArrayList<>();
    if (root instanceof BoundJoin join) {
      joins.add(join);
    }
    for (int i = 0; i < joins.size(); i++) {
      for (FromNode input : List.of(joins.get(i).left, joins.get(i).right)) {
        if (input instanceof BoundJoin join) {
          joins.add(join);
        }
      }
    }
    return joins;
  }
}
