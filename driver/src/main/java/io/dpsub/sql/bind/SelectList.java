package io.dpsub.sql.bind;

import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.Expr.Apply;
import io.dpsub.sql.syntax.Expr.Form;
import io.dpsub.sql.syntax.QuerySyntax;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the output columns of one block. */
final class SelectList {
  private static final String NO_NAME = "?column?";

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

  void add(QuerySyntax.Item item, @Nullable ItemColumn column) {
    boolean several = item.value().expands();
    String label = several ? null : item.alias() == null ? label(item.value()) : item.alias();
    outputs.add(new OutputColumn(label == null ? NO_NAME : label, item.value(), column));
    parts.add(label == null ? Columns.UNKNOWN : Columns.named(List.of(label), false));
    positionsKnown &= !several;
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

  /** The server's name for an expression without an alias, or null where that is not certain. */
  private static @Nullable String label(Expr expression) {
    Expr value = expression.uncast();
    if (value instanceof Expr.Name name) {
      return name.path().get(name.path().size() - 1);
    }
    if (value instanceof Apply call
        && (call.is(Form.CALL) || call.is(Form.WINDOW_CALL) || call.name().equals("coalesce"))) {
      return call.name();
    }
    boolean nameless =
        value.is(Form.OPERATOR) || value instanceof Expr.Parameter || value instanceof Expr.Literal;
    return nameless && !expression.is(Form.CAST) ? NO_NAME : null;
  }
}
