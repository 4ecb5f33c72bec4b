package io.dpsub.workbench.trial;

import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Token;
import io.dpsub.stats.RelationName;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Temporary copies of tables, within a limit for them and their indexes together. A copy has its
 * table's name, so that the server finds it first, and the views that lead to it are copied too.
 */
public final class TemporaryCopies {
  /** The rest of the limit is for the indexes that are tried. */
  private static final double SHARE_FOR_A_COPY = 0.6;

  /** The part of a sample that may be rows which the statements select. */
  private static final double SELECTED_SHARE = 0.1;

  private static final String USED =
      """
      SELECT coalesce(sum(pg_total_relation_size(oid)), 0) AS bytes FROM pg_class
      WHERE relnamespace = pg_my_temp_schema() AND relkind = 'r'""";

  /** The outermost first. */
  private static final String VIEWS =
      """
      WITH RECURSIVE above (id, depth) AS (
        SELECT unnest(?::text[])::regclass::oid, 0
        UNION SELECT ev_class, depth + 1 FROM above
        JOIN pg_depend ON (classid, refclassid, refobjid) = ('pg_rewrite'::regclass, 'pg_class'::regclass, id)
        JOIN pg_rewrite w ON w.oid = objid AND ev_class <> id
        JOIN pg_class ON pg_class.oid = ev_class AND relkind = 'v' AND relpersistence <> 't'
        WHERE depth < 50)
      SELECT nspname AS schema, relname AS name, id::bigint,
        coalesce('WITH (' || array_to_string(reloptions, ', ') || ')', '') AS options
      FROM above JOIN pg_class c ON c.oid = id JOIN pg_namespace n ON n.oid = relnamespace
      WHERE depth > 0 GROUP BY 1, 2, 3, 4 ORDER BY max(depth) DESC""";

  private record Used(double bytes) {}

  /** Without its security barrier, a copy would use indexes that the view cannot. */
  private record View(String schema, String name, long id, String options) {}

  private record ViewText(String text) {}

  private final TrialSession session;
  private final double limit;

  /** The oldest first, each with the part of its table's rows that it has. */
  private final Map<RelationName, Double> copies = new LinkedHashMap<>();

  private final Set<RelationName> views = new HashSet<>();

  public TemporaryCopies(TrialSession session, double limitBytes) {
    this.session = session;
    limit = limitBytes;
  }

  /** The name of a table's copy, or of any other temporary object. */
  public static String temporary(String name) {
    return "pg_temp." + Names.quote(name);
  }

  /**
   * Makes a fresh copy, with the indexes that these readers could use, or keeps the one there is.
   *
   * @return the part of the rows that it has
   * @throws SQLException with the reason if there can be none
   */
  public double copy(RealTable table, List<TimedVariant> readers) throws SQLException {
    if (!session.obstacle().isEmpty() || table.rowSecurity()) {
      throw new SQLException(
          table.rowSecurity()
              ? "under row security a copy could use indexes that the table cannot"
              : session.obstacle());
    }
    dropNamesakes(readers);
    Double fraction = copies.get(table.name());
    if (fraction == null) {
      List<TableScan> scans =
          readers.stream().flatMap(reader -> reader.scansOf(table).stream()).toList();
      List<RealTable.Existing> indexes = usable(table, scans);
      double bytes = table.bytes() + indexes.stream().mapToDouble(RealTable.Existing::bytes).sum();
      fraction = Math.min(1, SHARE_FOR_A_COPY * limit / bytes);
      makeRoom(fraction * bytes, table);
      session.changeFor(
          readers, definition(table, fraction, scans, indexes).toArray(String[]::new));
      copies.put(table.name(), fraction);
      try {
        session.vacuum(temporary(table.name().name()));
      } catch (SQLException e) {
        // Without statistics it would mislead the trials of other tables.
        drop(table.name());
        throw e;
      }
    }
    copyViews(readers);
    return fraction;
  }

  /** Drops other copies, the oldest first, and says whether that many more bytes then fit. */
  public boolean makeRoom(double bytes, RealTable kept) throws SQLException {
    while (!hasRoom(bytes)) {
      Optional<RelationName> oldest =
          copies.keySet().stream().filter(name -> !name.equals(kept.name())).findFirst();
      if (oldest.isEmpty()) {
        return false;
      }
      drop(oldest.get());
    }
    return true;
  }

  public boolean hasRoom(double bytes) throws SQLException {
    return session.query(Used.class, USED).get(0).bytes() + bytes <= limit;
  }

  /** Views that lead to it go too, so that the next {@link #copy} has to make them again. */
  public void drop(RelationName table) throws SQLException {
    if (copies.containsKey(table)) {
      dropViews();
      session.change("DROP TABLE " + temporary(table.name()));
      copies.remove(table);
    }
  }

  /** The variant, reading the copies in place of their tables. */
  public Variant redirect(Variant variant) {
    return variant.with(variant.query().withSql(redirect(variant.query().sql())));
  }

  /** Whether a plan reads the copy of a table, and otherwise what the real one does. */
  public boolean reaches(RealTable table, VerbosePlan plan, TimedVariant real) {
    Set<RelationName> read =
        plan.steps().stream()
            .map(PlanStep::relation)
            .filter(Objects::nonNull)
            .collect(Collectors.toSet());
    return read.stream()
            .anyMatch(
                name ->
                    String.valueOf(name.schema()).startsWith("pg_temp")
                        && name.name().equals(table.name().name()))
        && real.scans().stream()
            .allMatch(
                scan ->
                    copies.containsKey(scan.table().name())
                        || read.contains(scan.step().relation()));
  }

  private String redirect(String sql) {
    List<Token> tokens = Lexer.tokens(sql, true);
    List<Token> words = tokens.stream().filter(token -> token.kind().significant()).toList();
    Set<Token> schemas = new HashSet<>();
    for (int i = 0; i + 2 < words.size(); i++) {
      RelationName name =
          new RelationName(Names.parse(words.get(i).text()), Names.parse(words.get(i + 2).text()));
      if (words.get(i + 1).text().equals(".")
          && (copies.containsKey(name) || views.contains(name))) {
        schemas.add(words.get(i));
      }
    }
    return tokens.stream()
        .map(token -> schemas.contains(token) ? "pg_temp" : token.text())
        .collect(Collectors.joining());
  }

  /** A copy would stand in for another schema's table of its name. */
  public void dropNamesakes(List<TimedVariant> readers) throws SQLException {
    List<RelationName> read =
        readers.stream()
            .flatMap(reader -> reader.scans().stream())
            .map(scan -> scan.table().name())
            .toList();
    for (RelationName copy : List.copyOf(copies.keySet())) {
      if (read.stream().anyMatch(name -> name.name().equals(copy.name()) && !name.equals(copy))) {
        drop(copy);
      }
    }
  }

  private static List<RealTable.Existing> usable(RealTable table, List<TableScan> scans) {
    Set<String> searched =
        scans.stream().flatMap(TableScan::searchedColumns).collect(Collectors.toSet());
    return table.indexes().stream()
        .filter(index -> columnsOf(table, index.definition()).allMatch(RealTable.Field::granted))
        .filter(
            index ->
                index.primary()
                    || scans.stream()
                        .anyMatch(scan -> scan.plan().indexNames().contains(index.name()))
                    || columnsOf(table, index.keys().get(0))
                        .anyMatch(column -> searched.contains(column.name())))
        .toList();
  }

  private static Stream<RealTable.Field> columnsOf(RealTable table, String sql) {
    return PlanExpression.of(sql).names(Set.of()).flatMap(name -> table.column(name).stream());
  }

  private static List<String> definition(
      RealTable table, double fraction, List<TableScan> scans, List<RealTable.Existing> indexes) {
    String copy = temporary(table.name().name());
    List<RealTable.Field> columns =
        table.columns().stream().filter(RealTable.Field::granted).toList();
    String rows =
        "SELECT %s FROM %s%s"
            .formatted(
                columns.stream().map(RealTable.Field::name).collect(Collectors.joining(", ")),
                table.tree().get(0).leaf() ? "ONLY " : "",
                Names.quote(table.name()));
    List<String> sql = new ArrayList<>();
    // A scan that joined another one midway would change the order of the rows.
    sql.add("SET LOCAL synchronize_seqscans = off; SET LOCAL max_parallel_workers_per_gather = 0");
    sql.add("CREATE TABLE " + copy + " AS " + rows + " WITH NO DATA");
    columns.stream()
        .filter(RealTable.Field::notNull)
        .forEach(
            column -> sql.add("ALTER TABLE " + copy + " ALTER " + column.name() + " SET NOT NULL"));
    sql.add(
        "INSERT INTO "
            + copy
            + " "
            + (fraction == 1 ? rows : sample(rows, fraction, table, scans)));
    for (RealTable.Existing index : indexes) {
      // Only a constraint lets a query group by the key alone.
      sql.add(
          index.primary()
              ? "ALTER TABLE %s ADD PRIMARY KEY (%s)"
                  .formatted(copy, String.join(", ", index.keys()))
              : "CREATE %sINDEX ON %s USING %s"
                  .formatted(index.unique() ? "UNIQUE " : "", copy, index.definition()));
    }
    return sql;
  }

  /** A sample alone would lack the few rows that a statement looks for. */
  private static String sample(
      String rows, double fraction, RealTable table, List<TableScan> scans) {
    long most = (long) (SELECTED_SHARE * fraction * table.rows());
    String selected =
        scans.stream()
            .filter(scan -> scan.step().rows() <= most && !scan.ownConditions().isEmpty())
            .map(
                scan ->
                    scan.ownConditions().stream()
                        .map(condition -> "(" + condition.unqualified() + ")")
                        .collect(Collectors.joining(" AND ")))
            .distinct()
            .reduce("false", (left, right) -> left + " OR " + right);
    return "%1$s TABLESAMPLE SYSTEM (%2$s) WHERE (%3$s) IS NOT TRUE UNION ALL (%1$s WHERE %3$s LIMIT %4$s)"
        .formatted(rows, 100 * (1 - SELECTED_SHARE) * fraction, selected, most);
  }

  /** Copies those that the readers may name, directly or through other views. */
  public void copyViews(List<TimedVariant> readers) throws SQLException {
    dropViews();
    Set<String> named = new HashSet<>();
    readers.forEach(reader -> addNames(reader.variant().query().sql(), named));
    Deque<Map.Entry<View, String>> needed = new ArrayDeque<>();
    Object tables = copies.keySet().stream().map(Names::quote).toArray(String[]::new);
    for (View view : session.query(View.class, VIEWS, tables)) {
      if (named.contains(view.name())) {
        String text =
            session
                .query(ViewText.class, "SELECT pg_get_viewdef(?::oid) AS text", view.id())
                .get(0)
                .text();
        addNames(text, named);
        needed.push(Map.entry(view, text));
      }
    }
    for (Map.Entry<View, String> each : needed) {
      View view = each.getKey();
      String name = view.name();
      if (Stream.concat(views.stream(), copies.keySet().stream())
          .noneMatch(taken -> taken.name().equals(name))) {
        session.change(
            "CREATE VIEW %s %s AS %s"
                .formatted(temporary(name), view.options(), redirect(each.getValue())));
        views.add(new RelationName(view.schema(), name));
      }
    }
  }

  private static void addNames(String sql, Set<String> names) {
    Lexer.tokens(sql, true).forEach(token -> names.add(Names.parse(token.text())));
  }

  private void dropViews() throws SQLException {
    if (!views.isEmpty()) {
      session.change(
          views.stream()
              .map(view -> temporary(view.name()))
              .collect(Collectors.joining(", ", "DROP VIEW ", "")));
      views.clear();
    }
  }
}
