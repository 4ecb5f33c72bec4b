package io.dpsub.rewrite.parts;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** The select list of a derived table into which some of a block's relations move. */
public final class Projection {
  private final String alias;
  private final Renaming outside;
  private final Map<String, String> labels = new LinkedHashMap<>();

  public Projection(BlockEdit edit, long relations, String stem) {
    alias = edit.freshName(stem);
    outside =
        new Renaming(
            edit,
            edit.select(),
            relations,
            value ->
                Sql.column(
                    alias,
                    labels.computeIfAbsent(value.sql(), sql -> alias + "_" + (labels.size() + 1))));
  }

  /** Copies text that stays outside, and adds the columns that it names to the select list. */
  public Renaming outside() {
    return outside;
  }

  /** It is written last, and so has whatever was named by then. */
  public Sql selectList() {
    return out ->
        out.text(
            labels.isEmpty()
                ? "1 AS " + alias + "_0"
                : labels.entrySet().stream()
                    .map(column -> column.getKey() + " AS " + column.getValue())
                    .collect(Collectors.joining(", ")));
  }

  /** The derived table with this query. */
  public Sql table(Sql query) {
    return Sql.of("(%s) %s", query, Sql.name(alias));
  }
}
