package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Resolved;
import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Sites;
import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.aggregate.FineGroups;
import io.dpsub.rewrite.parts.Aliases;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.JoinChain;
import io.dpsub.rewrite.parts.Renaming;
import io.dpsub.rewrite.parts.SameTables;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.Term;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/**
 * Reads a table once for all the queries that filter it. Each still applies its own conditions.
 *
 * <pre>
 * SELECT ... FROM t WHERE p UNION ALL SELECT ... FROM t JOIN u ON ... WHERE q
 * WITH s AS MATERIALIZED (SELECT ... FROM t WHERE p OR q)
 * SELECT ... FROM s t WHERE p UNION ALL SELECT ... FROM s t JOIN u ON ... WHERE q
 * </pre>
 *
 * <p>Queries that group the same join can share its {@link FineGroups} instead. In both forms a
 * condition meets rows that its own query would have dropped first. If it raises an error there,
 * the original runs.
 */
final class ShareScan implements Rule {
  /** A table with a smaller share of the largest one's rows is not where the time goes. */
  private static final double LEAST_SHARE = 0.25;

  /** A table in a SELECT, with the conditions that name nothing else. */
  private record Scan(BoundSelect select, FromItem item, List<Term> filters) {}

  @Override
  public String name() {
    return "share-scan";
  }

  @Override
  public void offer(Resolved resolved, Sites sites) {
    BoundStatement statement = resolved.statement();
    // Groups are fewer than rows, so where they can be shared the rows are not worth a try.
    Set<FromItem> grouped = new HashSet<>();
    for (SameTables same : SameTables.in(statement, select -> select.groupBy() != null)) {
      new BlockRule.Offer(resolved, same.first(), sites)
          .site(
              "groups",
              edit -> {
                shareGroups(edit, same);
                same.selects().forEach(select -> grouped.addAll(select.fromItems()));
              });
    }
    for (List<Scan> scans : scansByTable(statement)) {
      if (scans.size() > 1) {
        new BlockRule.Offer(resolved, scans.get(0).select, sites)
            .site(
                "rows",
                scans.get(0).item,
                edit -> {
                  shareRows(edit, scans);
                  edit.promisingIf(!scans.stream().map(Scan::item).allMatch(grouped::contains));
                });
      }
    }
  }

  private static void shareGroups(BlockEdit edit, SameTables same) {
    String name = edit.freshName("shared");
    FineGroups groups = new FineGroups(edit, name);
    Iterator<List<Term>> conditions = same.ownConditions().iterator();
    for (BoundSelect select : same.selects()) {
      List<Term> own = conditions.next();
      groups.readBy(edit.of(select), Sql.name(name), own);
      edit.promisingIf(own.stream().allMatch(term -> Long.bitCount(JoinChain.named(term)) < 2));
    }
    edit.addCte(Sql.of("%s AS MATERIALIZED (%s)", Sql.name(name), groups.query(same.rows(edit))));
  }

  /** A correlated query looks its rows up, which it could not do in a CTE. */
  private static Collection<List<Scan>> scansByTable(BoundStatement statement) {
    Map<Object, List<Scan>> scans = new LinkedHashMap<>();
    for (BoundSelect select : statement.ownSelects()) {
      if (select.place().correlated() || select.conjuncts().isEmpty()) {
        continue;
      }
      JoinChain chain = JoinChain.of(statement, select);
      for (FromItem item : select.fromItems()) {
        List<Term> filters =
            chain.conditionsOn(item).stream()
                .filter(
                    term ->
                        JoinChain.named(term) == item.relations() && term.subqueries().isEmpty())
                .toList();
        if (item.table() != null && !filters.isEmpty()) {
          scans
              .computeIfAbsent(SameTables.source(statement, item), table -> new ArrayList<>())
              .add(new Scan(select, item, filters));
        }
      }
    }
    return scans.values();
  }

  private static void shareRows(BlockEdit edit, List<Scan> scans) {
    BoundStatement statement = edit.statement();
    String name = edit.freshName("shared");
    String alias = edit.freshName("scan");
    Map<String, Sql> columns = new LinkedHashMap<>();
    Function<Renaming.Moved, Sql> shared =
        moved ->
            columns.computeIfAbsent(
                Unsound.NOT_A_COLUMN.ifNull(moved.column()).name(),
                column -> Sql.column(alias, column));
    Map<Object, Sql> alternatives = new LinkedHashMap<>();
    IdentityHashMap<BoundSelect, Long> shares = new IdentityHashMap<>();
    for (Scan scan : scans) {
      Renaming inside =
          new Renaming(edit.of(scan.select), scan.select, scan.item.relations(), shared);
      // Copying the whole SELECT lists the columns that it needs.
      inside.copy(scan.select.span());
      alternatives.putIfAbsent(
          scan.filters.stream()
              .map(term -> Aliases.ignoring(statement, scan.select, term.expression().span()))
              .toList(),
          Sql.of("(%s)", Sql.and(inside.conjuncts(scan.filters))));
      shares.merge(scan.select, scan.item.relations(), (a, b) -> a | b);
      edit.replace(
          scan.item.span(),
          Sql.of("%s %s", Sql.name(name), Sql.name(Objects.requireNonNull(scan.item.name()))));
    }
    // A GROUP BY can be edited only once, however many of its tables are shared.
    for (Scan scan : scans) {
      Long relations = shares.remove(scan.select);
      if (relations != null) {
        new Renaming(edit.of(scan.select), scan.select, relations, moved -> Sql.text(moved.sql()))
            .applyToOutputs();
      }
    }
    FromItem first = scans.get(0).item;
    edit.addCte(
        Sql.of(
            "%s AS MATERIALIZED (SELECT %s FROM %s %s WHERE %s)",
            Sql.name(name),
            Sql.list(List.copyOf(columns.values())),
            Sql.copy(first.contentSpan()),
            Sql.name(alias),
            Sql.joined(" OR ", List.copyOf(alternatives.values()))));
    double rows = Objects.requireNonNull(first.table()).rows();
    edit.promisingIf(
        statement.catalog().tables().stream()
            .allMatch(table -> rows >= table.rows() * LEAST_SHARE));
  }
}
