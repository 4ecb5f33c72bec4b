package io.dpsub.cli.projections;

import com.samskivert.mustache.Mustache;
import io.dpsub.sql.text.Names;
import io.dpsub.stats.ProjectionDefinition;
import io.dpsub.workbench.projection.ExactValues.Value;
import io.dpsub.workbench.projection.ProjectionQuery;
import io.dpsub.workbench.projection.SourceTable;
import io.dpsub.workbench.projection.SourceTable.SourceColumn;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/** Fills in the SQL templates for one projection. */
public final class InstallScript {
  private final ProjectionQuery query;

  /** The stored columns that tell groups apart, and those that add up. */
  private final List<Map<String, Object>> groups = new ArrayList<>();

  private final List<Map<String, Object>> totals = new ArrayList<>();

  /** What a build computes once for each of the table's rows. */
  private final List<String> inputs = new ArrayList<>();

  private InstallScript(ProjectionQuery query) {
    this.query = query;
    query.keys.keySet().forEach(this::addKey);
    addShape();
    totals.add(
        column(ProjectionDefinition.WEIGHT, "bigint", "1::bigint", "-1::bigint", "count(*)"));
    query.counted.forEach(this::addMeasure);
  }

  /** The SQL that installs it, stale, in one transaction. */
  public static String of(String name, ProjectionQuery query) {
    return new InstallScript(query).fill(name);
  }

  private static String template(String name) {
    try {
      return IOUtils.toString(
          Objects.requireNonNull(InstallScript.class.getResource(name + ".sql")),
          StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String fill(String name) {
    ProjectionDefinition definition = query.definition();
    Map<String, Object> fields =
        new HashMap<>(
            Map.of(
                "name",
                name,
                "groups",
                groups,
                "totals",
                totals,
                "inputs",
                inputs,
                "version",
                definition.version()));
    fields.put("unfit", SourceTable.UNFIT);
    fields.put("schemaText", literal(definition.schema()));
    fields.put("quotedSchemaText", literal(Names.quote(definition.schema())));
    fields.put("tableText", literal(Names.quote(definition.source())));
    fields.put("definitionText", literal(definition.json()));
    fields.put("stored", Stream.concat(groups.stream(), totals.stream()).toList());
    fields.put(
        "columnNames",
        query.columns.keySet().stream()
            .map(InstallScript::literal)
            .collect(Collectors.joining(", ", "ARRAY[", "]::name[]")));
    fields.put("columns", query.columns.values().stream().map(InstallScript::describe).toList());
    return Mustache.compiler()
        .escapeHTML(false)
        .withLoader(part -> new StringReader(template(part)))
        .compile(template("install"))
        .execute(fields);
  }

  private static Map<String, Object> describe(SourceColumn column) {
    return Map.of(
        "quoted",
        Names.alwaysQuote(column.name()),
        "type",
        "\"" + column.type() + "\"",
        "enumerated",
        column.enumerated(),
        "nameText",
        literal(column.name()),
        "declaredText",
        literal(column.declared()),
        "collationText",
        literal(column.collation()));
  }

  /** It is stored without a modifier, so that no value can be too long. */
  private void addKey(String key) {
    String name = "key" + (groups.size() + 1);
    String type = query.storedType(key);
    String input = input(key);
    Map<String, Object> column =
        column(name, type, query.over("NEW.", key), query.over("OLD.", key), input);
    Optional<SourceColumn> plain = query.plain(key).filter(each -> !each.enumerated());
    String collation =
        plain.filter(SourceColumn::collatable).map(SourceColumn::collation).orElse("\"default\"");
    boolean collatable = type.matches("text|varchar|bpchar");
    column.put(
        "shown",
        name
            + plain.map(each -> "::" + each.declared()).orElse("")
            + (collatable ? " COLLATE pg_catalog." + collation : ""));
    column.put("collation", collatable ? ProjectionQuery.BYTEWISE : "");
    groups.add(column);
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

      Map<String, Object> column =
          column(
              "shape",
              "text",
              shape(numerics, each -> query.over("NEW.", each)),
              shape(numerics, each -> query.over("OLD.", each)),
              shape(numerics, this::input));
      column.put("collation", ProjectionQuery.BYTEWISE);
      groups.add(column);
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
    String added = query.over("NEW.", measure);
    String removed = query.over("OLD.", measure);
    totals.add(
        column(
            "count" + number,
            "bigint",
            "num_nonnulls(" + added + ")::bigint",
            "-num_nonnulls(" + removed + ")::bigint",
            "count(" + input(measure) + ")"));
    Value value = query.summed.get(measure);
    if (value != null) {
      String type = value.type().matches("int[24]") ? "bigint" : "numeric";
      String negated =
          value.type().equals("numeric")
              ? "CASE WHEN scale(%1$s) IS NULL THEN %1$s ELSE -%1$s END".formatted(removed)
              : "-" + removed + "::" + type;
      Map<String, Object> sum =
          column(
              "sum" + number,
              type,
              "coalesce(" + added + "::" + type + ", 0)",
              "coalesce(" + negated + ", 0)",
              "coalesce(sum(" + input(measure) + "), 0)");
      sum.put("counter", "count" + number);
      totals.add(sum);
    }
  }

  private static Map<String, Object> column(
      String name, String type, String added, String removed, String built) {
    return new HashMap<>(
        Map.of(
            "column",
            name,
            "type",
            type,
            "added",
            added,
            "removed",
            removed,
            "built",
            built,
            "collation",
            ""));
  }

  private String input(String expression) {
    String name = "input" + (inputs.size() + 1);
    String computed = query.over("", expression) + " AS ";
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
