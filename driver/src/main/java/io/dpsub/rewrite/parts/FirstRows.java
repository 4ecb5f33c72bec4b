package io.dpsub.rewrite.parts;

import io.dpsub.rewrite.Unsound;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.OutputColumn;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT of one table, of which only the first rows for each key can reach the answer.
 *
 * @param order the keys that sort the rows of one key
 * @param count how many, with all that tie with the last
 */
public record FirstRows(List<ItemColumn> keys, List<SortedBy> order, int count) {
  private static final Set<String> RANKS = Keywords.words("row_number rank");

  /** A sort key. */
  public record SortedBy(ItemColumn column, Span direction) {}

  /** Whether it chooses among, or numbers, the rows of one table. */
  public static boolean fits(BoundSelect select) {
    return select.fromItems().size() == 1
        && select.fromItems().get(0).table() != null
        && !select.grouped()
        && (!select.distinctOn().isEmpty()
            || windowCalls(select).stream().anyMatch(call -> RANKS.contains(call.name())));
  }

  /** Throws {@link Unsound} if later rows can show. */
  public static FirstRows of(BoundStatement statement, BoundSelect select) {
    Unsound.ALL_ROWS_SEEN.unless(!statement.multipliesRows(select));
    if (select.windows()) {
      return ofWindow(statement, select);
    }
    List<SortedBy> order = new ArrayList<>();
    for (BoundSelect.Key key : select.orderBy()) {
      order.add(
          new SortedBy(
              own(select, statement.column(key)),
              select.syntax().orderBy().get(order.size()).direction()));
    }
    return new FirstRows(
        select.distinctOn().stream()
            .map(key -> own(select, statement.column(key)))
            .distinct()
            .toList(),
        order,
        1);
  }

  /** Another window, a DISTINCT or a cut would see the rows that its one reader drops. */
  private static FirstRows ofWindow(BoundStatement statement, BoundSelect select) {
    List<Expr.Apply> calls = windowCalls(select);
    Unsound.ALL_ROWS_SEEN.unless(
        calls.size() == 1 && !select.select().distinct() && select.syntax().cuts().isEmpty());
    Expr.Apply call = calls.get(0);
    int count = mostWanted(statement, select, call);
    Unsound.ALL_ROWS_SEEN.unless(count > 0);
    Unsound.OVERLOADED.unless(statement.catalog().isStandard(call.name()));
    Expr.Window window = Objects.requireNonNull(Objects.requireNonNull(call.call()).window());
    if (window.base() != null && window.orderBy().isEmpty()) {
      window = select.select().windows().getOrDefault(window.base(), window);
    }
    return new FirstRows(
        window.partitionBy().stream()
            .map(key -> own(select, statement.column(key)))
            .distinct()
            .toList(),
        window.orderBy().stream()
            .map(key -> new SortedBy(own(select, statement.column(key.value())), key.direction()))
            .toList(),
        count);
  }

  private static List<Expr.Apply> windowCalls(BoundSelect select) {
    return select
        .outputNodes()
        .filter(node -> node.is(Expr.Form.WINDOW_CALL))
        .map(Expr.Apply.class::cast)
        .toList();
  }

  private static ItemColumn own(BoundSelect select, @Nullable ItemColumn column) {
    return Unsound.NOT_A_COLUMN.ifNull(select.from().owns(column) ? column : null);
  }

  /** The highest number that passes a condition of the SELECT's one reader; 0 if any may. */
  private static int mostWanted(BoundStatement statement, BoundSelect select, Expr number) {
    SoleReader reader = Unsound.ALL_ROWS_SEEN.ifNull(SoleReader.of(statement, select).orElse(null));
    return JoinChain.of(statement, reader.select()).conditionsOn(reader.item()).stream()
        .map(Term::expression)
        .filter(Expr::isComparison)
        .mapToInt(test -> bound(statement, (Expr.Apply) test, reader.item(), number))
        .max()
        .orElse(0);
  }

  private static int bound(BoundStatement statement, Expr.Apply test, FromItem item, Expr number) {
    ItemColumn column = statement.column(test.arguments().get(0));
    OutputColumn output = column != null && column.item().equals(item) ? column.output() : null;
    return output != null
            && number.equals(output.value())
            && Set.of("=", "<=", "<").contains(test.name())
            && test.is(Expr.Form.OPERATOR)
            && statement.catalog().isStandardOperator(test.name())
            && test.arguments().get(1) instanceof Expr.Literal literal
            && String.valueOf(literal.text()).matches("\\d{1,4}")
        ? Integer.parseInt(String.valueOf(literal.text())) - (test.name().equals("<") ? 1 : 0)
        : 0;
  }
}
