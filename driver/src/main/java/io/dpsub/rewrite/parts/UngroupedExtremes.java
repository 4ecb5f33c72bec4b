package io.dpsub.rewrite.parts;

import io.dpsub.rewrite.Unsound;
import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.OutputColumn;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Keywords;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks up the least or greatest value of one group. The server reads {@code min} and {@code max}
 * from an index only once the GROUP BY is gone.
 *
 * <pre>
 * (SELECT k, max(x) AS m FROM t WHERE p GROUP BY k) g ON g.k = a.k
 * LATERAL (SELECT t.k, (SELECT max(x) FROM t WHERE p AND k = a.k) AS m
 *          FROM (SELECT k FROM t WHERE p AND k = a.k ORDER BY x LIMIT 1) t) g
 * </pre>
 *
 * <p>Each grouping column must equal a constant or a key, by the grouping's own equality. The one
 * row of the table gives the columns, and is missing where the group is.
 */
public final class UngroupedExtremes {

  /** One char(n), float or timestamptz can equal several values of these. */
  private static final Set<String> BLURRED_BY_OTHER_TYPES =
      Keywords.words("varchar int8 timestamp");

  private UngroupedExtremes() {}

  /** Whether it takes only extremes from groups of one table. */
  public static boolean fits(BoundStatement statement, @Nullable BoundQuery query) {
    return query instanceof BoundSelect body
        && body.place().editable()
        && body.groupBy() != null
        && body.aggregates()
        && body.fromItems().size() == 1
        && body.fromItems().get(0).table() != null
        && !body.select().groupingSets()
        && !body.place().correlated()
        && body.select().having() == null
        && body.syntax().cuts().isEmpty()
        && body.ctes().isEmpty()
        && !statement.multipliesRows(body)
        && !body.columns().open()
        && body.outputs().stream()
            .allMatch(
                output ->
                    isExtreme(statement, output.value())
                        || (output.value() != null
                            && body.groupBy().stream()
                                .anyMatch(
                                    key ->
                                        output.column() != null
                                            && output.column().equals(statement.column(key)))));
  }

  /** Whether it is the {@code min} or {@code max} of a column. */
  public static boolean isExtreme(BoundStatement statement, @Nullable Expr value) {
    return value instanceof Expr.Apply call
        && call.is(Expr.Form.CALL)
        && (call.name().equals("min") || call.name().equals("max"))
        && statement.catalog().isStandard(call.name())
        && call.arguments().size() == 1
        && statement.column(call.arguments().get(0)) != null;
  }

  /** For a derived table or CTE whose grouping columns are fixed by its join's keys. */
  public static void write(
      BlockEdit edit, JoinChain chain, JoinChain.Link link, List<JoinKey> keys) {
    FromItem item = (FromItem) link.node();
    Lookup lookup =
        lookup(
            edit, (BoundSelect) Objects.requireNonNull(item.query()), item.columns().names(), keys);
    Unsound.NO_KEY.unless(!lookup.keys.isEmpty());
    new Lateral(edit, chain, link, lookup.keys)
        .write(
            Sql.of("%s OFFSET 0", lookup.query), lookup.keys.stream().map(JoinKey::term).toList());
  }

  /** For a SELECT whose own WHERE fixes them all. */
  public static void writeInPlace(BlockEdit edit) {
    BoundSelect select = edit.select();
    edit.replace(
        select.syntax().span(), lookup(edit, select, select.columns().names(), List.of()).query);
  }

  /** A query, and the keys that it names. */
  private record Lookup(Sql query, List<JoinKey> keys) {}

  private static Lookup lookup(
      BlockEdit edit, BoundSelect body, List<String> labels, List<JoinKey> keys) {
    List<JoinKey> used = new ArrayList<>();
    BoundStatement statement = edit.statement();
    Unsound.NO_KEY.unless(labels.size() == body.outputs().size());
    edit.requireRepeatable(body);
    FromItem table = body.fromItems().get(0);
    String alias = edit.freshName("group");
    Renaming inside =
        new Renaming(
            edit,
            body,
            -1,
            value -> Sql.column(alias, Unsound.NOT_A_COLUMN.ifNull(value.column()).name()));
    List<Sql> where = inside.conjuncts(body.where());
    List<Sql> columns = new ArrayList<>();
    for (ItemColumn column :
        body.groupKeys().stream()
            .map(key -> Unsound.NOT_A_COLUMN.ifNull(statement.column(key)))
            .distinct()
            .toList()) {
      String type = Unsound.TYPE.ifNull(edit.properties().type(column));
      Unsound.TYPE.unless(
          edit.properties().equalIsIdentical(column)
              && statement.catalog().isStandardOperator("="));
      columns.add(inside.column(column));
      if (body.where().stream()
          .noneMatch(term -> fixes(statement, term.expression(), column, type))) {
        JoinKey key =
            Unsound.NO_KEY.ifNull(
                keys.stream()
                    .filter(
                        each ->
                            column.equals(Unsound.NO_KEY.ifNull(each.column().output()).column()))
                    .findFirst()
                    .orElse(null));
        Unsound.TYPE.ifNull(edit.properties().compared(key.written(), key.value()));
        where.add(
            Sql.of(
                "%s = %s",
                inside.column(column), new Renaming(edit, edit.select()).value(key.value())));
        used.add(key);
      }
    }
    Sql rows =
        Sql.of("FROM %s %s%s", Sql.copy(table.contentSpan()), Sql.name(alias), Sql.where(where));
    List<Sql> outputs = new ArrayList<>();
    Sql order = null;
    for (OutputColumn output : body.outputs()) {
      Expr value = Unsound.NOT_A_COLUMN.ifNull(output.value());
      Sql written = inside.value(value);
      outputs.add(
          Sql.of(
              "%s AS %s",
              output.column() == null ? Sql.of("(SELECT %s %s)", written, rows) : written,
              Sql.name(labels.get(outputs.size()))));
      order =
          order == null && output.column() == null ? inside.value(value.arguments().get(0)) : order;
    }
    Sql first =
        Sql.of(
            "(SELECT %s %s ORDER BY %s LIMIT 1) %s",
            Sql.list(columns), rows, Unsound.NO_KEY.ifNull(order), Sql.name(alias));
    return new Lookup(Sql.of("SELECT %s FROM %s", Sql.list(outputs), first), used);
  }

  private static boolean fixes(
      BoundStatement statement, Expr condition, ItemColumn column, String type) {
    return condition.equated().stream()
        .anyMatch(
            sides ->
                column.equals(statement.column(sides.one()))
                    && equalsOneValue(statement, sides.other(), type));
  }

  private static boolean equalsOneValue(BoundStatement statement, Expr value, String type) {
    return BLURRED_BY_OTHER_TYPES.contains(type)
        ? value instanceof Expr.Literal && statement.text().at(value.span()).matches("(?s)['0-9].*")
        : value instanceof Expr.Literal || value instanceof Expr.Parameter;
  }
}
