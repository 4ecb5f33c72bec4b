package io.dpsub.cli.answer;

import io.dpsub.cli.workload.WorkloadQuery;
import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.Token;
import io.dpsub.sql.text.Token.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The outermost clauses of a query that decide the order and the choice of its rows. */
final class Clauses {
  private static final Set<String> TAIL = Set.of("order", "limit", "offset", "fetch");
  private static final Set<String> BODY =
      Set.of("select", "values", "table", "union", "intersect", "except");
  private static final Set<String> AFTER_SELECT_LIST = Set.of("from", "where", "group", "having");

  /** What a sort key sorts by: an output column counted from 1, or else an expression. */
  record SortKey(int column, SqlPiece expression, String direction) {}

  private final WorkloadQuery query;
  private final Map<Token, Integer> markerIndex = new HashMap<>();

  /** Without comments, and without parentheses around the whole. */
  private final List<Token> tokens;

  Clauses(WorkloadQuery query) {
    this.query = query;
    List<Token> all = Lexer.tokens(query.sql(), true);
    all.stream()
        .filter(token -> token.kind() == Kind.MARKER)
        .forEach(token -> markerIndex.put(token, markerIndex.size()));
    tokens =
        all.stream()
            .filter(token -> token.kind().significant() && !token.text().equals(";"))
            .collect(Collectors.toCollection(ArrayList::new));
    // The server reads "(SELECT ... ORDER BY a) LIMIT 1" as if it had no parentheses.
    while (find(tokens, 0, BODY) == tokens.size() && word(tokens, tail() - 1).equals(")")) {
      int closing = tail() - 1;
      int opening = opening(tokens, closing);
      tokens.remove(closing);
      tokens.remove(opening);
    }
  }

  boolean ordered() {
    return !clause("order").isEmpty();
  }

  boolean limited() {
    return find(tokens, 0, Set.of("limit", "offset", "fetch")) < tokens.size();
  }

  /** The number of rows to skip. */
  SqlPiece offset() {
    List<Token> clause = clause("offset");
    int end = find(clause, 2, Set.of("row", "rows"));
    return clause.isEmpty() ? SqlPiece.of("0") : piece(clause.subList(1, end));
  }

  List<SortKey> sortKeys(List<ResultColumn> columns) {
    List<Token> clause = clause("order");
    List<SortKey> keys = new ArrayList<>();
    for (int start = 2; start < clause.size(); ) {
      int end = find(clause, start, Set.of(","));
      keys.add(sortKey(clause.subList(start, end), columns));
      start = end + 1;
    }
    return keys;
  }

  /** The query with these columns added, and without its LIMIT and OFFSET. */
  SqlPiece unlimited(List<SqlPiece> added) {
    int listEnd = Math.min(find(tokens, 0, AFTER_SELECT_LIST), tail());
    SqlPiece sql = piece(tokens.subList(0, listEnd));
    for (SqlPiece column : added) {
      sql = sql.then(", ").then(column).then(" AS \"dpsub sort key\"");
    }
    return sql.then(" ")
        .then(piece(tokens.subList(listEnd, tail())))
        .then(" ")
        .then(piece(clause("order")));
  }

  private SortKey sortKey(List<Token> key, List<ResultColumn> columns) {
    int end = key.size();
    if (word(key, end - 2).equals("nulls") && word(key, end - 1).matches("first|last")) {
      end -= 2;
    }
    end = Math.min(end, find(key, 0, Set.of("asc", "desc", "using")));
    List<Token> bare = key.subList(0, end).stream().filter(t -> !t.text().matches("[()]")).toList();
    boolean single = bare.size() == 1 && bare.get(0).equals(key.get(end / 2));
    int column = single ? outputColumn(bare.get(0), columns) : 0;
    return new SortKey(
        column, piece(key.subList(0, end)), piece(key.subList(end, key.size())).text());
  }

  private static int outputColumn(Token token, List<ResultColumn> columns) {
    String text = token.text();
    if (token.kind() == Kind.NUMBER && text.matches("\\d{1,4}")) {
      return Integer.parseInt(text);
    }
    String label =
        token.kind() == Kind.QUOTED_NAME
            ? text.substring(1, text.length() - 1).replace("\"\"", "\"")
            : Pattern.compile("[A-Z]")
                .matcher(text)
                .replaceAll(c -> c.group().toLowerCase(Locale.ROOT));
    return columns.stream().map(ResultColumn::label).toList().indexOf(label) + 1;
  }

  private int tail() {
    return find(tokens, 0, TAIL);
  }

  private List<Token> clause(String keyword) {
    int start = find(tokens, 0, Set.of(keyword));
    return tokens.subList(start, find(tokens, Math.min(start + 1, tokens.size()), TAIL));
  }

  /** The first of these words from {@code start} on that is outside all brackets, or the end. */
  private static int find(List<Token> tokens, int start, Set<String> words) {
    int depth = 0;
    for (int i = start; i < tokens.size(); i++) {
      if (depth == 0 && words.contains(word(tokens, i)) && isKeyword(tokens, i)) {
        return i;
      }
      depth += nesting(tokens.get(i));
    }
    return tokens.size();
  }

  /**
   * Not so in {@code t.order}, {@code AS limit}, {@code IS DISTINCT FROM} or {@code WITHIN GROUP}.
   */
  private static boolean isKeyword(List<Token> tokens, int at) {
    return !Set.of(".", "as", "distinct", "within").contains(word(tokens, at - 1));
  }

  private static int opening(List<Token> tokens, int closing) {
    int at = closing;
    for (int depth = -1; depth < 0; depth += nesting(tokens.get(at))) {
      at--;
    }
    return at;
  }

  private static int nesting(Token token) {
    return switch (token.text()) {
      case "(", "[", "{" -> 1;
      case ")", "]", "}" -> -1;
      default -> 0;
    };
  }

  private static String word(List<Token> tokens, int at) {
    return at < 0 || at >= tokens.size() ? "" : tokens.get(at).text().toLowerCase(Locale.ROOT);
  }

  /** Tokens that touched still do, as in {@code ??|}; a line break may join two strings. */
  private SqlPiece piece(List<Token> part) {
    StringBuilder text = new StringBuilder();
    List<@Nullable Object> values = new ArrayList<>();
    int end = -1;
    for (Token token : part) {
      text.append(token.start() == end ? "" : "\n").append(token.text());
      end = token.start() + token.text().length();
      Integer index = markerIndex.get(token);
      if (index != null && index < query.values().size()) {
        values.add(query.values().get(index));
      }
    }
    return new SqlPiece(text.toString(), values);
  }
}
