package io.dpsub.workbench.trial;

import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.ParsedStatement;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.StatementText;
import io.dpsub.sql.text.TokenCursor;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Edits that make a query define the order which its answer shows, so that the driver may act. */
public final class OrderEdits {
  private static final Set<String> COLLECTING =
      Keywords.words("array_agg string_agg json_agg jsonb_agg json_object_agg jsonb_object_agg");
  private static final Set<String> CUTS = Keywords.words("limit offset fetch");

  /** The edited query, what was added, and how its answer differs. */
  public record Edited(WorkloadQuery query, String change, String difference) {}

  private OrderEdits() {}

  /** The smaller edits first. The server may yet refuse one, as it does a sort by json. */
  public static List<Edited> of(TimedVariant original) {
    WorkloadQuery query = original.variant().query();
    List<Edited> edits = new ArrayList<>();
    try {
      for (boolean asText : List.of(false, true)) {
        insert(query, aggregateOrders(query, asText))
            .ifPresent(
                edited ->
                    edits.add(
                        new Edited(
                            edited,
                            "an ORDER BY in each aggregate",
                            "The aggregates' elements come in this order. Today their order is up to the plan.")));
      }
      for (Edited earlier :
          edits.isEmpty() ? List.of(new Edited(query, "", "")) : List.copyOf(edits)) {
        String and = earlier.change().isEmpty() ? "" : " and ";
        insert(earlier.query(), uniqueKey(earlier.query(), original))
            .ifPresent(
                edited ->
                    edits.add(
                        new Edited(
                            edited,
                            earlier.change() + and + "a unique sort key",
                            (earlier.difference()
                                    + " Rows that tie come in the key's order. Today the plan decides which of them a page shows.")
                                .strip())));
      }
    } catch (Refusal refusal) {
      // What the parser does not know is not edited.
    }
    return edits;
  }

  /** Sorts by the columns that an element is made of, or else by its text. */
  private static Map<Integer, String> aggregateOrders(WorkloadQuery query, boolean asText) {
    StatementText text = query.text();
    Map<Integer, String> insertions = new HashMap<>();
    for (TokenCursor tokens = new TokenCursor(text); !tokens.atEnd(); tokens.take()) {
      if (COLLECTING.contains(tokens.word(0)) && tokens.word(1).equals("(")) {
        TokenCursor call = new TokenCursor(text.withBody(text.body().substring(tokens.offset())));
        call.take();
        call.skip();
        StatementText alone =
            text.withBody(
                "SELECT "
                    + text.body()
                        .substring(tokens.offset(), tokens.offset() + call.since(0).end()));
        Expr value =
            ((QuerySyntax.Select) ParsedStatement.of(alone).query().body()).items().get(0).value();
        if (!call.is("over")
            && value instanceof Expr.Apply apply
            && apply.call() != null
            && !apply.call().sorted()
            && !apply.call().distinct()) {
          String keys =
              apply.nodes().stream()
                  .filter(Expr.Name.class::isInstance)
                  .map(name -> alone.at(name.span()))
                  .distinct()
                  .map(name -> asText ? name + "::text" : name)
                  .collect(Collectors.joining(", "));
          insertions.put(
              tokens.offset() + call.since(0).end() - 1, keys.isEmpty() ? "" : " ORDER BY " + keys);
        }
      }
    }
    return insertions;
  }

  /** Ends the outermost order with the primary key of the table that it starts with. */
  private static Map<Integer, String> uniqueKey(WorkloadQuery query, TimedVariant original) {
    StatementText text = query.text();
    TokenCursor tokens = new TokenCursor(text);
    int orderStart = -1;
    int fromStart = 0;
    while (!tokens.atEnd() && !CUTS.contains(tokens.word(0))) {
      fromStart = fromStart == 0 && tokens.is("from") ? tokens.offset() : fromStart;
      if (tokens.accept("order", "by")) {
        orderStart = tokens.offset();
      } else {
        tokens.skip();
      }
    }
    if (tokens.atEnd()) {
      return Map.of();
    }
    int end = tokens.since(0).end();
    List<String> order = orderStart < 0 ? List.of() : names(text.body().substring(orderStart, end));
    List<String> named =
        Stream.concat(order.stream(), names(text.body().substring(fromStart, end)).stream())
            .toList();
    for (String alias : named) {
      for (TableScan scan : original.scans()) {
        if (scan.aliases().contains(alias)) {
          String keys =
              scan.table().key().stream()
                  .filter(column -> !order.contains(Names.parse(column)))
                  .map(column -> Names.quote(alias) + "." + column)
                  .collect(Collectors.joining(", "));
          return keys.isEmpty()
              ? Map.of()
              : Map.of(end, (orderStart < 0 ? " ORDER BY " : ", ") + keys);
        }
      }
    }
    return Map.of();
  }

  private static List<String> names(String sql) {
    return Lexer.tokens(sql, true).stream().map(token -> Names.parse(token.text())).toList();
  }

  private static Optional<WorkloadQuery> insert(
      WorkloadQuery query, Map<Integer, String> insertions) {
    StringBuilder sql = new StringBuilder(query.text().body());
    new TreeMap<>(insertions).descendingMap().forEach(sql::insert);
    return sql.length() == query.text().body().length()
        ? Optional.empty()
        : Optional.of(query.withBody(sql.toString()));
  }
}
