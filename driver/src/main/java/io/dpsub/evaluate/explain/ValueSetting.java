package io.dpsub.evaluate.explain;

import com.google.gson.Gson;
import io.dpsub.pin.BoundValues;
import io.dpsub.pin.TypedText;
import io.dpsub.sql.text.RewrittenSql;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.postgresql.core.BaseConnection;

/**
 * A call's values, held as text in a setting of the transaction, and their types by the caller's
 * index. That is how they reach a PL/pgSQL block without being pasted into SQL.
 */
record ValueSetting(List<String> types) {
  static final String ARRAY = "pg_catalog.current_setting('dpsub.values')::pg_catalog.text[]";

  private static final String SET =
      "SELECT pg_catalog.set_config('dpsub.values', ?::pg_catalog.text, true) IS NULL";

  private static final long PARSING_NANOS = 10_000_000_000L;

  private static final String INFER =
      """
      EXECUTE pg_catalog.current_setting('dpsub.sql');
      SELECT pg_catalog.json_agg(pg_catalog.format_type(t, -1) ORDER BY n) INTO outcome
      FROM pg_catalog.pg_prepared_statements,
        pg_catalog.unnest(parameter_types) WITH ORDINALITY u (t, n)
      WHERE name = '%s';"""
          .formatted(QuietBlock.PREPARED);

  /**
   * Sends the values of a query's markers.
   *
   * @param numbered the query with its markers as {@code $1} and so on
   */
  static ValueSetting send(
      BaseConnection connection,
      RewrittenSql query,
      String numbered,
      BoundValues values,
      Function<Map<String, String>, QuietBlock> blocks)
      throws SQLException {
    if (query.parameterOrder().isEmpty()) {
      return new ValueSetting(List.of());
    }
    List<TypedText> typed = values.typed(connection, query);
    try (PreparedStatement set = QuietBlock.unnamed(connection, SET)) {
      set.setArray(
          1,
          connection.createArrayOf(
              "text", typed.stream().map(TypedText::text).toArray(String[]::new)));
      set.execute();
    }
    ValueSetting declared = new ValueSetting(typed.stream().map(TypedText::type).toList());
    return declared.types.contains(TypedText.UNKNOWN)
        ? declared.inferred(blocks, query.parameterOrder(), numbered)
        : declared;
  }

  /** In the simple protocol only a PREPARE tells the type that an untyped value takes. */
  private ValueSetting inferred(
      Function<Map<String, String>, QuietBlock> blocks, List<Integer> order, String numbered)
      throws SQLException {
    try (QuietBlock block = blocks.apply(Map.of("dpsub.sql", prepare(order, numbered)))) {
      String json = block.run(INFER, PARSING_NANOS, true).text();
      String[] found = json == null ? new String[0] : new Gson().fromJson(json, String[].class);
      List<String> all = new ArrayList<>(types);
      for (int marker = 0; marker < found.length; marker++) {
        all.set(order.get(marker), found[marker]);
      }
      return new ValueSetting(all);
    }
  }

  /** A PREPARE of a query whose markers stand for these parameters. */
  String prepare(List<Integer> order, String numbered) {
    String list =
        order.isEmpty()
            ? ""
            : order.stream().map(types::get).collect(Collectors.joining(", ", " (", ")"));
    return "PREPARE " + QuietBlock.PREPARED + list + " AS " + numbered;
  }

  /** These parameters, as a list of expressions over an array that holds them all. */
  String expressions(String array, List<Integer> order) {
    return order.stream()
        .map(at -> "(" + array + ")[" + (at + 1) + "]::" + types.get(at))
        .collect(Collectors.joining(", "));
  }
}
