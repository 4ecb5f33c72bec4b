package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.OutputColumn;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Span;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Leaves out the search for duplicates where a key shows that there are none.
 *
 * <pre>
 * SELECT DISTINCT a.id, b.y FROM a LEFT JOIN b ON b.id = a.k
 * SELECT a.id, b.y FROM a LEFT JOIN b ON b.id = a.k
 * </pre>
 *
 * <p>The columns must determine the row of every relation, by keys that have no NULLs and hold for
 * a table's children too. The same goes for a GROUP BY without aggregates, and for {@code
 * count(DISTINCT x)}.
 */
final class DropDistinct extends BlockRule {
  @Override
  public String name() {
    return "drop-distinct";
  }

  @Override
  public boolean removesWork() {
    return true;
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    QuerySyntax.Select syntax = select.select();
    if (syntax.items().isEmpty() || select.place().use() == Expr.Use.EXISTS) {
      return;
    }
    if (syntax.distinct() && select.distinctOn().isEmpty() && !select.grouped()) {
      offer.site("rows", DropDistinct::dropDistinct);
    }
    if (select.groupBy() != null
        && !select.aggregates()
        && syntax.having() == null
        && syntax.windows().isEmpty()) {
      offer.site("groups", DropDistinct::dropGroups);
    }
    List<Expr.Apply> calls = syntax.distinct() ? List.of() : statement.aggregates(select);
    for (int i = 0; i < calls.size(); i++) {
      Expr.Apply call = calls.get(i);
      if (call.name().equals("count")
          && Objects.requireNonNull(call.call()).distinct()
          && call.arguments().size() == 1) {
        offer.site("count " + i, edit -> countAll(edit, call));
      }
    }
  }

  private static void dropDistinct(BlockEdit edit) {
    QuerySyntax.Select select = edit.select().select();
    requireKey(edit, edit.select().outputs().stream().map(OutputColumn::column));
    requirePlainItems(edit);
    edit.replace(
        new Span(select.span().start() + "select".length(), select.items().get(0).span().start()),
        Sql.text(" "));
  }

  private static void dropGroups(BlockEdit edit) {
    QuerySyntax.Select select = edit.select().select();
    requireKey(edit, groupColumns(edit));
    requirePlainItems(edit);
    Unsound.GROUPING.unless(
        edit.select()
            .outputNodes()
            .noneMatch(node -> node instanceof Expr.Apply call && call.name().equals("grouping")));
    // With other keys it is another query, to the check that follows each step.
    int start = select.span().start();
    edit.replace(new Span(start, start + "select".length()), Sql.text("SELECT"));
    edit.replace(new Span(select.fromAndWhere().end(), select.span().end()), Sql.text(" "));
  }

  private static void countAll(BlockEdit edit, Expr.Apply call) {
    Expr counted = call.arguments().get(0);
    Unsound.OVERLOADED.unless(edit.statement().catalog().isStandard("count"));
    ItemColumn column = Unsound.NOT_A_COLUMN.ifNull(edit.statement().column(counted));
    requireKey(edit, Stream.concat(groupColumns(edit), Stream.of(column)));

    edit.replace(call.span(), Sql.of("count(%s)", Sql.copy(counted.span())));
  }

  private static Stream<@Nullable ItemColumn> groupColumns(BlockEdit edit) {
    return edit.select().groupKeys().stream().map(key -> edit.statement().column(key));
  }

  private static void requireKey(BlockEdit edit, Stream<@Nullable ItemColumn> columns) {
    BoundSelect select = edit.select();
    Unsound.GROUPING.unless(!select.select().groupingSets());
    Unsound.NO_KEY.unless(
        edit.properties()
            .determines(
                select,
                columns.filter(Objects::nonNull).toList(),
                0,
                -1L >>> (Long.SIZE - select.fromItems().size())));
    // A function that returns a set repeats rows, in GROUP BY even before they are counted.
    Unsound.DUPLICATES.unless(!edit.statement().multipliesRows(select));
  }

  /** Comparing rows makes a string text, which a UNION or an INSERT would otherwise convert. */
  private static void requirePlainItems(BlockEdit edit) {
    Unsound.TYPE.unless(
        edit.select().select().items().stream().noneMatch(item -> item.value().mayLackType()));
  }
}
