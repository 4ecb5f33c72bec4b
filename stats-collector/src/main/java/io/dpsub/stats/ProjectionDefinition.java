package io.dpsub.stats;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import io.dpsub.sql.text.Names;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a projection holds, as the comment on its view stores it. An expression is written in lower
 * case, with a space between its tokens and each column in quotes.
 *
 * @param columns each column that it reads, with its declared type and collation
 */
public record ProjectionDefinition(
    int format,
    String schema,
    String table,
    List<String> columns,
    List<Key> keys,
    List<Measure> measures) {
  /** What is installed today. The view of format 1 has the same columns, and is read alike. */
  public static final int FORMAT = 2;

  public static final String SCHEMA = "dpsub";

  /** The view's column for the number of the table's rows. */
  public static final String WEIGHT = "weight";

  private static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();

  public ProjectionDefinition {
    Objects.requireNonNull(schema);
    Objects.requireNonNull(table);
    columns = List.copyOf(columns);
    keys = List.copyOf(keys);
    measures = List.copyOf(measures);
  }

  /** The view's column {@code keyN}, which is text if it stands for an enum of the named type. */
  public record Key(String expression, String type, @Nullable String enumType) {}

  /** The view's column {@code countN}, and {@code sumN} if it has the type of what is summed. */
  public record Measure(String expression, @Nullable String summedType) {}

  /** Nothing unless the comment is a definition in a known format. */
  public static Optional<ProjectionDefinition> parse(@Nullable String comment) {
    try {
      return Optional.ofNullable(GSON.fromJson(comment, ProjectionDefinition.class))
          .filter(read -> read.format >= 1 && read.format <= FORMAT);
    } catch (RuntimeException notOurs) {
      return Optional.empty();
    }
  }

  public String json() {
    return GSON.toJson(this);
  }

  /** A column of the view that is always true. One with another definition has no such column. */
  public String version() {
    return "is_"
        + UUID.nameUUIDFromBytes(json().getBytes(StandardCharsets.UTF_8))
            .toString()
            .substring(0, 8);
  }

  public RelationName source() {
    return new RelationName(schema, table);
  }

  /** A query from which the same projection is created. */
  public String query() {
    List<String> grouped = keys.stream().map(Key::expression).toList();
    List<String> items = new ArrayList<>(grouped);
    items.add("count(*)");
    measures.forEach(
        each -> items.add((each.summedType == null ? "count(" : "sum(") + each.expression + ")"));
    return "SELECT "
        + String.join(", ", items)
        + " FROM "
        + Names.quote(source())
        + (keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", grouped));
  }
}
