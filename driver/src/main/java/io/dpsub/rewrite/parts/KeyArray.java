package io.dpsub.rewrite.parts;

import io.dpsub.plan.Condition;
import io.dpsub.rewrite.Movable;
import io.dpsub.rewrite.Unsound;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Span;
import io.dpsub.stats.Table;
import java.util.List;
import java.util.Objects;

/**
 * Sends the keys that a join can match to a foreign table, as an array in one request.
 *
 * <pre>
 * FROM l JOIN remote r ON r.k = l.k WHERE p(l)
 * FROM l JOIN remote r ON r.k = l.k WHERE p(l)
 *   AND (r.k = ANY (ARRAY(keys)) OR (SELECT count(*) > 10000 FROM (keys) k))
 * </pre>
 *
 * <p>The keys are those of the local tables under their own filters, which must be repeatable. The
 * join stays, so any more keys would do. Past the limit, the whole table is fetched.
 *
 * <p>A local table or union gets the array alone, since an index can serve no OR with the limit;
 * {@link KeyLimit} bounds it. The server takes such an array to be short, and passes it into the
 * arms of a union.
 */
public final class KeyArray {
  private static final int MOST_KEYS = Condition.AmongJoinKeys.MOST;

  private KeyArray() {}

  /** Whether it is a foreign table, or has one as a partition. */
  public static boolean isRemote(FromItem item) {
    Table table = item.table();
    return table != null && table.foreign() != Table.Foreign.NONE;
  }

  /** Whether it leads an index of a local table, or is a column of a set operation. */
  public static boolean takesLocalKeys(ItemColumn column) {
    Table table = column.item().table();
    return table == null
        ? column.outputs().size() > 1
        : !isRemote(column.item())
            && table.indexes().stream()
                .anyMatch(index -> index.ordered() && index.columns().indexOf(column.name()) == 0);
  }

  /** Whether the server can only guess how many rows it has: a recursion, or a function. */
  public static boolean isUnsized(FromItem item) {
    return item.origin() instanceof Origin.Functions
        || (item.origin() instanceof Origin.Cte read && read.cte().recursive());
  }

  public static void write(BlockEdit edit, JoinChain chain, JoinChain.Link link, JoinKey key) {
    Unsound.NOT_MOVABLE.unless(Movable.passesSelectList(edit.statement(), key.value()));
    List<Term> conditions = chain.conditionsOn(link);
    long local =
        JoinChain.relations(
            chain.links().stream()
                .filter(
                    other ->
                        !other.optional()
                            && other.relations() != link.relations()
                            && JoinChain.needs(other) == 0
                            && other.node().items().stream().noneMatch(KeyArray::isRemote))
                .toList());
    Unsound.NO_KEY.unless(
        (key.suppliers() & ~local) == 0
            && conditions.stream()
                .noneMatch(term -> sendsKeys(edit.statement(), term, key.column())));
    long sources = chain.connected(key.suppliers(), local);
    List<Term> filters = chain.filters(named -> named != 0 && (named & ~sources) == 0);
    chain
        .linksOf(sources)
        .forEach(source -> source.node().items().forEach(edit::requireRepeatable));
    filters.forEach(filter -> edit.requireRepeatable(filter.expression()));
    Renaming renaming = new Renaming(edit, edit.select());
    addArray(
        edit,
        key.term(),
        new Expr.Sides(key.written(), key.value()),
        renaming.value(key.value()),
        Sql.of(
            "FROM %s%s",
            FromList.of(chain.linksOf(sources), renaming).sql(),
            Sql.where(renaming.conjuncts(filters))));

    List<FromItem> tables =
        chain.linksOf(sources).stream().flatMap(source -> source.node().items().stream()).toList();
    edit.promisingIf(
        !filters.isEmpty()
            || tables.stream()
                .anyMatch(item -> item.table() == null || item.table().rows() <= MOST_KEYS));
  }

  /** For a conjunct with IN or EXISTS. */
  public static void writeMembers(BlockEdit edit, Term term, Expr.Subquery test) {
    SemiJoinKeys keys =
        SemiJoinKeys.of(edit, test, column -> isRemote(column.item()) || takesLocalKeys(column));
    Unsound.NO_KEY.unless(
        edit.select().conjuncts().stream()
            .noneMatch(other -> sendsKeys(edit.statement(), other, keys.column())));
    addArray(edit, term, keys.compared(), keys.key(), keys.rows());
    FromItem target = keys.column().item();
    edit.promisingIf(
        keys.tables().stream().noneMatch(KeyArray::isRemote)
            && (target.table() == null
                || isRemote(target)
                || keys.tables().stream().anyMatch(KeyArray::isUnsized)));
  }

  /** The sides are the column and the key, whose values are those in a FROM and WHERE. */
  private static void addArray(BlockEdit edit, Term term, Expr.Sides sides, Sql key, Sql rows) {
    ItemColumn target = Objects.requireNonNull(edit.statement().column(sides.one()));
    Sql column = new Renaming(edit, edit.select()).column(target);
    Sql test =
        Sql.of("%s = ANY (ARRAY(SELECT %s AS %s %s))", column, key, Sql.name(KeyLimit.LABEL), rows);
    Unsound.TYPE.ifNull(edit.properties().type(target));
    Unsound.OVERLOADED.unless(edit.statement().catalog().isStandardOperator("="));
    if (isRemote(target.item())) {
      Unsound.TYPE.ifNull(edit.properties().compared(sides.one(), sides.other()));
      Sql keys = Sql.of("SELECT DISTINCT %s %s ORDER BY 1 LIMIT " + (MOST_KEYS + 1), key, rows);
      test =
          Sql.of(
              "(%s = ANY (ARRAY(%s)) OR (SELECT count(*) > " + MOST_KEYS + " FROM (%s) %s))",
              column,
              keys,
              keys,
              Sql.name(edit.freshName("keys")));
    }
    Span condition = term.expression().span();
    edit.replace(condition, Sql.of("(%s AND %s)", Sql.copy(condition), test));
  }

  private static boolean sendsKeys(BoundStatement statement, Term term, ItemColumn column) {
    Expr first = term.expression().disjuncts().get(0);
    return first.is(Expr.Form.ANY)
        && column.equals(statement.column(first.arguments().get(0)))
        && first.arguments().get(1) instanceof Expr.Subquery;
  }
}
