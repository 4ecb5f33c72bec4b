package io.dpsub.optimizer;

import io.dpsub.stats.Catalog;
import io.dpsub.stats.Column;
import io.dpsub.stats.Index;
import io.dpsub.stats.ProjectionDefinition;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Routine;
import io.dpsub.stats.Table;
import io.dpsub.stats.TableProjection;
import io.dpsub.stats.UniqueKey;
import io.dpsub.stats.Witness;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A few tables, views and routines for tests that turn text into text. */
final class SmallCatalog implements Catalog {
  private static final Routine STRICT = new Routine(true, true, false, false, false);
  private static final Routine LAX = new Routine(true, false, false, false, false);
  private static final Routine AGGREGATE = new Routine(true, false, false, false, true);
  private static final Routine VOLATILE = new Routine(true, true, true, false, false);
  private static final Routine READER = new Routine(false, true, false, true, false);

  private final Map<String, Table> tables = new HashMap<>();
  private final Map<String, Routine> routines = new HashMap<>();

  SmallCatalog() {
    table("a", "id k x", null);
    table("b", "id k y", null);
    table("c", "id k z", null);
    table("d", "id k w", null);
    table("wide", "k:numeric n", null);
    table("Größe", "Key select", null);
    table("ab", "k y", "SELECT a.k, b.y FROM (public.a JOIN public.b ON ((a.k = b.k)))");
    table("lucky", "k", "SELECT k FROM public.d WHERE (random() < (2)::double precision)");
    table("first_d", "k", "SELECT k FROM public.d LIMIT 1");
    table("guarded", "k", null, "(k = public.tenant())");
    table("own_rows", "k", null, "(k IN (SELECT own_rows.k FROM public.own_rows))");
    table("orders", "id customer day:date code:bpchar", null);
    table("lines", "id order_id no price:numeric weight:float8 code:varchar", null);
    table("customers", "id name:text", null);
    table("events", "id big:int8 doc:json tags:_int4 nick:caseless", null);
    table("sales", "id:int8 amount:cents rate:numeric took:interval email:citext day:date", null);
    table("latest", "k", "SELECT DISTINCT ON (b.k) y AS k FROM public.b ORDER BY b.k");
    table("rates", "rate:numeric", "SELECT DISTINCT rate FROM public.sales");
    table("moods", "mood:mood", null);
    table("unread", "k", "SELECT k FROM public.d WHERE (xmlelement(NAME x) IS DOCUMENT)");
    table("tops", "k top", "SELECT k, max(y) AS top FROM public.b GROUP BY k");
    table("counted", "k", "SELECT k FROM public.a WHERE ((SELECT count(*) FROM public.b) > 0)");
    table("visits", "shop at:timestamp qty price:numeric note:text", null);
    table("refunds", "shop price:numeric", null);
    table("archive", "shop", null);
    project(
        "visits",
        "by_month",
        20,
        true,
        "\"shop\":int4|date_trunc ( 'month' , \"at\" ):timestamp",
        "\"qty\":int4|\"price\":numeric|\"qty\" * \"price\":numeric");
    project("visits", "by_shop", 5, true, "\"shop\":int4", "\"price\":numeric");
    project("refunds", "refunded", 5, true, "\"shop\":int4", "\"price\":numeric");
    project("archive", "archived", 5, false, "\"shop\":int4", "\"shop\":int4");
    key("events", "id");
    key("sales", "id");
    key("orders", "id");
    key("orders", "code");
    key("lines", "id");
    key("lines", "order_id no");
    key("customers", "id");
    tables.put(
        "readings",
        new Table(
            "public",
            "readings",
            100,
            1,
            true,
            List.of(new Column("k", "int4", null), new Column("v", "int4", null)),
            List.of(new Index(List.of("k"), false, true)),
            List.of(),
            List.of(),
            null,
            List.of()));
    tables.put(
        "computed",
        new Table(
            "public",
            "computed",
            100,
            1,
            true,
            List.of(
                new Column("d", "int4", null),
                new Column("share", "int4", null, "(100 / d)", false)),
            List.of(),
            List.of(),
            List.of(),
            null,
            List.of()));
    tables.put(
        "remote",
        new Table(
            "public",
            "remote",
            1e6,
            1e4,
            true,
            List.of(new Column("k", "int4", null), new Column("v", "int4", null)),
            List.of(),
            List.of(),
            List.of(),
            null,
            List.of(),
            Table.Foreign.POSTGRES_FDW,
            false,
            List.of(),
            List.of(),
            false,
            false,
            List.of(),
            false,
            Table.Hazards.NONE,
            List.of(),
            null));
    tables.put(
        "sharded",
        new Table(
            "public",
            "sharded",
            1e6,
            1e4,
            true,
            List.of(
                new Column("region", "int4", null),
                new Column("k", "int4", null),
                new Column("v", "int4", null)),
            List.of(),
            List.of(),
            List.of(),
            null,
            List.of(),
            Table.Foreign.POSTGRES_FDW,
            true,
            List.of("region"),
            List.of(),
            false,
            false,
            List.of(),
            false,
            Table.Hazards.NONE,
            List.of(),
            null));
    define(
        STRICT, "= <> < > <= >= + - * / ~~ !~~ ~~* ~ ? abs lower octet_length now current_setting");
    define(STRICT, "^ sqrt date_trunc");
    define(LAX, "|| === concat");
    define(AGGREGATE, "corr regr_count regr_slope stddev");
    define(
        AGGREGATE,
        "count sum min max bool_or string_agg array_agg row_number rank lag percentile_cont");
    define(VOLATILE, "random nextval");
    define(READER, "tenant");
    define(new Routine(false, true, false, false, false), "least");
    define(
        new Routine(true, true, false, false, false, true, false, false, List.of(), true),
        "unnest generate_series");
    define(new Routine(false, false, false, false, true), "avg");
  }

  @Override
  public Map<RelationName, Table> tables(Set<RelationName> names) {
    return names.stream()
        .filter(name -> tables.containsKey(name.name()))
        .collect(Collectors.toMap(name -> name, name -> tables.get(name.name())));
  }

  @Override
  public Map<String, Routine> functions(Set<String> names) {
    return names.stream()
        .filter(routines::containsKey)
        .collect(Collectors.toMap(name -> name, routines::get));
  }

  /** A user's cast of a mood may turn NULL into a value, or a value into NULL. */
  @Override
  public Map<String, Routine> types(Set<String> names) {
    return names.contains("mood")
        ? Map.of("mood", new Routine(false, false, false, false, false))
        : Map.of();
  }

  @Override
  public Map<String, Routine> operators(Set<String> symbols) {
    return functions(symbols);
  }

  private void table(String name, String columns, String definition, String... policies) {
    List<Column> typed =
        Stream.of(columns.split(" "))
            .map(column -> (column + ":int4").split(":"))
            .map(
                parts ->
                    parts[1].equals("caseless")
                        ? new Column(parts[0], "text", null, null, true)
                        : parts[1].equals("cents")
                            ? new Column(
                                parts[0],
                                "numeric",
                                null,
                                null,
                                false,
                                new Column.Declared(1700, (12 << 16) + 2 + 4, 0, false),
                                true)
                            : new Column(parts[0], parts[1], null))
            .toList();
    tables.put(
        name,
        new Table(
            "public",
            name,
            100,
            1,
            true,
            typed,
            List.of(),
            List.of(),
            List.of(),
            definition,
            List.of(policies)));
  }

  private void project(
      String table, String name, int rows, boolean fresh, String keys, String sums) {
    ProjectionDefinition definition =
        new ProjectionDefinition(
            1,
            "public",
            table,
            List.of(),
            Stream.of(keys.split("\\|"))
                .map(each -> each.split(":"))
                .map(key -> new ProjectionDefinition.Key(key[0], key[1], null))
                .toList(),
            Stream.of(sums.split("\\|"))
                .map(each -> each.split(":"))
                .map(sum -> new ProjectionDefinition.Measure(sum[0], sum[1]))
                .toList());
    List<TableProjection> all = new ArrayList<>(tables.get(table).projections());
    all.add(
        new TableProjection(
            name, definition, rows, new Witness(Witness.Kind.VIEW, name, 1), fresh, false));
    tables.put(table, tables.get(table).withProjections(all));
  }

  private void key(String table, String columns) {
    List<UniqueKey> keys = new ArrayList<>(tables.get(table).keys());
    keys.add(
        new UniqueKey(
            List.of(columns.split(" ")),
            List.of(new Witness(Witness.Kind.UNIQUE_INDEXES, table, 1))));
    tables.put(table, tables.get(table).withKeys(keys));
  }

  private void define(Routine routine, String names) {
    Stream.of(names.split(" ")).forEach(name -> routines.put(name, routine));
  }
}
