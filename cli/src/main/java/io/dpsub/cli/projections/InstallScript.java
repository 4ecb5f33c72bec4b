package io.dpsub.cli.projections;

import io.dpsub.sql.text.Names;
import io.dpsub.stats.ProjectionDefinition;
import io.dpsub.workbench.projection.ExactValues.Value;
import io.dpsub.workbench.projection.ProjectionQuery;
import io.dpsub.workbench.projection.SourceTable;
import io.dpsub.workbench.projection.SourceTable.SourceColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Fills in the SQL templates for one projection. */
public final class InstallScript {
  /** No DDL can change it. */
  private static final String BYTEWISE = " COLLATE \"C\"";

  private final ProjectionQuery query;

  /** The stored columns that tell groups apart, and those that add up. */
  private final List<Map<String, Object>> keys = new ArrayList<>();

  private final List<Map<String, Object>> shapes = new ArrayList<>();
  private final List<Map<String, Object>> totals = new ArrayList<>();

  /** What a build computes once for each of the table's rows. */
  private final List<String> inputs = new ArrayList<>();

  private InstallScript(ProjectionQuery query) {
    this.query = query;
    query.keys.keySet().forEach(this::addKey);
    addShape();
    addTotal(ProjectionDefinition.WEIGHT, "bigint", "weight", "count(*)");
    query.counted.forEach(this::addMeasure);
  }

  /** The SQL that installs it, stale, in one transaction. */
  public static String of(String name, ProjectionQuery query) {
    return new InstallScript(query).fill(name);
  }

  private String fill(String name) {
    ProjectionDefinition definition = query.definition();
    Map<String, Object> fields = new HashMap<>();
    fields.put("name", name);
    fields.put("format", definition.format());
    fields.put("version", definition.version());
    fields.put("keys", keys);
    fields.put("groups", Stream.of(keys, shapes).flatMap(List::stream).toList());
    // The shape comes last: it is mostly NULL, which slows the reading of all columns after it.
    fields.put("stored", Stream.of(keys, totals, shapes).flatMap(List::stream).toList());
    fields.put("inputs", inputs);
    fields.put("unfit", SourceTable.UNFIT);
    fields.put("schemaText", literal(definition.schema()));
    fields.put("quotedSchemaText", literal(Names.quote(definition.schema())));
    fields.put("tableText", literal(Names.quote(definition.source())));
    fields.put("definitionText", literal(definition.json()));
    fields.put(
        "tables",
        "ARRAY['dpsub.%1$s__rows', 'dpsub.%1$s__changes', 'dpsub.%1$s__state']::regclass[]::oid[]"
            .formatted(name));
    fields.put(
        "columnNames",
        query.columns.keySet().stream()
            .map(InstallScript::literal)
            .collect(Collectors.joining(", ", "ARRAY[", "]::name[]")));
    fields.put("columns", query.columns.values().stream().map(this::describe).toList());
    return SqlTemplates.fill("install", fields);
  }

  /** The trigger copies a column as it is, or reduced to a label or to whether it is NULL. */
  private Map<String, Object> describe(SourceColumn column) {
    boolean needed = query.needsValueOf(column);
    boolean reduced = column.enumerated() || !needed;
    String type = !needed ? "bool" : reduced ? "text" : column.type();
    Map<String, Object> fields = new HashMap<>();
    fields.put("copy", copy(column));
    fields.put("copyType", type + (needed && isString(type) ? BYTEWISE : ""));
    fields.put("type", type);
    fields.put("reduced", reduced);
    fields.put("ofNew", value("NEW.", column));
    fields.put("ofOld", value("OLD.", column));
    fields.put(
        "added", reduced ? "new_" + copy(column) : "NEW." + Names.alwaysQuote(column.name()));
    fields.put(
        "removed", reduced ? "old_" + copy(column) : "OLD." + Names.alwaysQuote(column.name()));
    fields.put("enumerated", column.enumerated());
    fields.put("nameText", literal(column.name()));
    fields.put("declaredText", literal(column.declared()));
    fields.put("collationText", literal(column.collation()));
    return fields;
  }

  private String copy(SourceColumn column) {
    return "value" + (List.copyOf(query.columns.values()).indexOf(column) + 1);
  }

  /** It reaches no user's cast or collation. */
  private String value(String row, SourceColumn column) {
    String value = row + Names.alwaysQuote(column.name());
    if (!query.needsValueOf(column)) {
      return "nullif(" + value + " IS NOT NULL, false)";
    }
    return column.enumerated()
        ? "textin(enum_out(" + value + "))"
        : column.collatable() ? "(" + value + BYTEWISE + ")" : value;
  }

  private String ofChange(String expression) {
    return query.over(expression, this::copy);
  }

  private static boolean isString(String type) {
    return type.matches("text|varchar|bpchar");
  }

  /** It is stored without a modifier, so that no value can be too long. */
  private void addKey(String key) {
    String name = "key" + (keys.size() + 1);
    String type = query.storedType(key);
    Map<String, Object> column = column(name, type, ofChange(key), input(key));
    Optional<SourceColumn> plain = query.plain(key).filter(each -> !each.enumerated());
    String collation =
        plain.filter(SourceColumn::collatable).map(SourceColumn::collation).orElse("\"default\"");
    column.put(
        "shown",
        name
            + plain.map(each -> "::" + each.declared()).orElse("")
            + (isString(type) ? " COLLATE pg_catalog." + collation : ""));
    keys.add(column);
  }

  /**
   * A NaN or an infinity cannot be subtracted again, and a sum shows the largest scale of the rows
   * that remain. So rows that differ in these ways stay in different groups.
   */
  private void addShape() {
    List<String> numerics =
        query.summed.entrySet().stream()
            .filter(each -> each.getValue().type().equals("numeric"))
            .map(Map.Entry::getKey)
            .toList();
    if (!numerics.isEmpty()) {
      shapes.add(
          column("shape", "text", shape(numerics, this::ofChange), shape(numerics, this::input)));
    }
  }

  private String shape(List<String> numerics, UnaryOperator<String> values) {
    String parts =
        numerics.stream()
            .map(
                each ->
                    "CASE WHEN scale(%1$s) IS NULL THEN (%1$s)::text%2$s END"
                        .formatted(
                            values.apply(each),
                            Objects.requireNonNull(query.summed.get(each)).identical()
                                ? ""
                                : " ELSE nullif(scale(" + values.apply(each) + "), 0)::text"))
            .collect(Collectors.joining(", ',', "));
    return numerics.size() == 1 ? parts : "nullif(rtrim(concat(" + parts + "), ','), '')";
  }

  private void addMeasure(String measure) {
    int number = List.copyOf(query.counted).indexOf(measure) + 1;
    String changed = ofChange(measure);
    addTotal(
        "count" + number,
        "bigint",
        "weight * num_nonnulls(" + changed + ")",
        "count(" + input(measure) + ")");
    Value value = query.summed.get(measure);
    if (value != null) {
      String type = value.type().matches("int[24]") ? "bigint" : "numeric";
      String signed =
          value.type().equals("numeric")
              ? "CASE WHEN weight > 0 OR scale(%1$s) IS NULL THEN %1$s ELSE -%1$s END"
                  .formatted(changed)
              : "weight * " + changed + "::" + type;
      addTotal("sum" + number, type, signed, "sum(" + input(measure) + ")")
          .put("counter", "count" + number);
    }
  }

  private Map<String, Object> addTotal(String name, String type, String signed, String built) {
    Map<String, Object> column = column(name, type, signed, built);
    column.put("total", true);
    column.put("shown", name);
    totals.add(column);
    return column;
  }

  /** With its value for one change, and for a group of the table's rows. */
  private static Map<String, Object> column(String name, String type, String signed, String built) {
    return new HashMap<>(
        Map.of(
            "column",
            name,
            "type",
            type,
            "signed",
            signed,
            "built",
            built,
            "collation",
            isString(type) ? BYTEWISE : ""));
  }

  private String input(String expression) {
    String name = "input" + (inputs.size() + 1);
    String computed = query.over(expression, column -> value("", column)) + " AS ";
    for (String known : inputs) {
      if (known.startsWith(computed)) {
        return known.substring(computed.length());
      }
    }
    inputs.add(computed + name);
    return name;
  }

  /** It reads the same whatever standard_conforming_strings is. */
  private static String literal(String text) {
    return (text.contains("\\") ? "E'" : "'") + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }
}
