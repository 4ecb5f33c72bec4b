package io.dpsub.sql.bind;

import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gathers the output columns of one block. */
final class SelectList {

  private static final Pattern POSITION = Pattern.compile("[1-9]\\d*");

  private final List<OutputColumn> outputs = new ArrayList<>();
  private final List<Columns> parts = new ArrayList<>();
  private boolean positionsKnown = true;

  static boolean isBareStar(Expr value) {
    return value instanceof Expr.Name name && name.path().isEmpty();
  }

  List<OutputColumn> outputs() {
    return List.copyOf(outputs);
  }

  Columns columns() {
    return Columns.concatenated(parts);
  }

  /** The label is null if it is not known. */
  void add(QuerySyntax.Item item, @Nullable String label, @Nullable ItemColumn column) {
    outputs.add(new OutputColumn(label == null ? Labels.NONE : label, item.value(), column));
    parts.add(label == null ? Columns.UNKNOWN : Columns.named(List.of(label), false));
    positionsKnown &= !item.value().expands();
  }

  void addAll(FromItem item) {
    parts.add(item.columns());
    positionsKnown &= !item.columns().open();
    for (String name : item.columns().names()) {
      if (outputs.size() < Columns.WIDEST) {
        boolean single = item.columns().count(name) == 1;
        outputs.add(new OutputColumn(name, null, single ? new ItemColumn(item, name) : null));
      }
    }
  }

  /** Adds what a bare star shows. A merged column appears once, so names are not certain there. */
  void addAll(FromClause from) {
    from.items().forEach(this::addAll);
    if (from.joins().stream().anyMatch(BoundJoin::mergesColumns)) {
      parts.clear();
      parts.add(Columns.UNKNOWN);
      positionsKnown = false;
    }
  }

  /** A bare name or number in ORDER BY or GROUP BY may stand for an output column. */
  @Nullable OutputColumn find(Expr key) {
    requirePlainPosition(key);
    for (int i = 0; i < outputs.size(); i++) {
      OutputColumn column = outputs.get(i);
      if (key instanceof Expr.Name name
          ? !name.star() && name.path().equals(List.of(column.label()))
          : key instanceof Expr.Literal position && String.valueOf(i + 1).equals(position.text())) {
        return column;
      }
    }
    return null;
  }

  /** The server also takes 01, 0x1 and -(-1) for the first column. */
  private static void requirePlainPosition(Expr key) {
    Expr number = key;
    while (number instanceof Expr.Apply sign
        && sign.name().equals("-")
        && sign.arguments().size() == 1) {
      number = sign.arguments().get(0);
    }
    String text = number instanceof Expr.Literal literal ? literal.text() : null;
    if (text != null && !(key instanceof Expr.Literal && POSITION.matcher(text).matches())) {
      throw new Refusal(Reason.NOT_UNDERSTOOD, "a constant as a key");
    }
  }

  /** Whether the server is certain to agree with {@link #find}. */
  boolean findsForCertain(Expr key) {
    if (key instanceof Expr.Literal) {
      return positionsKnown;
    }
    boolean bare = key instanceof Expr.Name name && name.path().size() == 1;
    return !bare
        || (positionsKnown && find(key) != null)
        || parts.stream().noneMatch(Columns::open);
  }
}
