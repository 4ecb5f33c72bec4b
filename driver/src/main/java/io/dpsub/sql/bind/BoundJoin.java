package io.dpsub.sql.bind;

import io.dpsub.sql.syntax.FromSyntax.Side;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A join as written. Within one block, its relations identify it.
 *
 * @param on the conjuncts of its ON clause
 * @param merging its USING clause, or all from NATURAL on
 */
public record BoundJoin(
    Side side,
    FromNode left,
    FromNode right,
    List<String> using,
    @Nullable Span merging,
    List<Term> on,
    long relations)
    implements FromNode {

  public BoundJoin(
      Side side,
      FromNode left,
      FromNode right,
      List<String> using,
      @Nullable Span merging,
      List<Term> on) {
    this(side, left, right, using, merging, on, left.relations() | right.relations());
  }

  public static BoundJoin cross(FromNode left, FromNode right) {
    return new BoundJoin(Side.INNER, left, right, List.of(), null, List.of());
  }

  @Override
  public List<FromItem> items() {
    return Stream.concat(left.items().stream(), right.items().stream()).toList();
  }

  public boolean mergesColumns() {
    return merging != null;
  }

  public boolean natural() {
    return merging != null && using.isEmpty();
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
