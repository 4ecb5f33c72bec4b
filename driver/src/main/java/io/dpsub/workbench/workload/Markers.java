package io.dpsub.workbench.workload;

import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.Token;
import io.dpsub.sql.text.Token.Kind;
import io.dpsub.workbench.InputRefused;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The parameter markers of a statement, written {@code ?} or {@code $1}. */
public final class Markers {
  private static final int MOST_PARAMETERS = 65_535;
  private static final Set<String> BEFORE_OPERAND =
      Set.of(
          "(", "[", ",", "select", "where", "on", "and", "or", "not", "when", "then", "else",
          "between", "like", "ilike", "limit", "offset", "first", "next");

  private final List<Token> tokens;
  private final boolean numbered;

  /** How many values the statement takes. */
  public final int count;

  /**
   * A question mark is also an operator of jsonb. It is taken for one beside {@code $1}, and where
   * each follows an operand and the statement has no values of its own.
   */
  public Markers(String sql, boolean hasOwnValues) {
    tokens = Lexer.tokens(sql, true);
    int highest =
        tokens.stream()
            .filter(t -> t.kind() == Kind.NUMBERED_MARKER)
            .mapToInt(Markers::number)
            .max()
            .orElse(0);
    numbered = highest > 0;
    int marks = (int) tokens.stream().filter(t -> t.kind() == Kind.MARKER).count();
    count = numbered ? highest : hasOwnValues || marksAnOperand() ? marks : 0;
  }

  /** A plain statement's text, in which no question mark is a marker, as a prepared one. */
  static String escaped(String plainSql) {
    return Lexer.tokens(plainSql, true).stream()
        .map(
            t ->
                t.kind() == Kind.MARKER || t.kind() == Kind.OPERATOR
                    ? t.text().replace("?", "??")
                    : t.text())
        .collect(Collectors.joining());
  }

  public WorkloadQuery bind(String name, String origin, List<@Nullable Object> given) {
    if (given.size() != count) {
      throw new InputRefused(
          "%s: the query takes %d parameter values and has %d; give them in a '-- parameters:' line above it, or with --param"
              .formatted(origin, count, given.size()));
    }
    StringBuilder sql = new StringBuilder();
    List<@Nullable Object> values = new ArrayList<>(numbered ? List.of() : given);
    for (Token token : tokens) {
      if (token.kind() == Kind.NUMBERED_MARKER && number(token) > 0) {
        sql.append('?');
        values.add(given.get(number(token) - 1));
      } else {
        sql.append(token.kind() == Kind.MARKER && (numbered || count == 0) ? "??" : token.text());
      }
    }
    return new WorkloadQuery(name, origin, sql.toString(), values, null, false, 0);
  }

  private boolean marksAnOperand() {
    Token before = null;
    for (Token token : tokens) {
      if (token.kind() == Kind.MARKER && before != null && expectsOperand(before)) {
        return true;
      }
      before = token.kind().significant() ? token : before;
    }
    return false;
  }

  /** The {@code @} of jsonb's {@code @?} does not. */
  private static boolean expectsOperand(Token token) {
    return token.kind() == Kind.OPERATOR
        ? !token.text().equals("@")
        : BEFORE_OPERAND.contains(token.text().toLowerCase(Locale.ROOT));
  }

  private static int number(Token marker) {
    return (int)
        Math.min(MOST_PARAMETERS, Double.parseDouble(marker.text().substring(1).replace("_", "")));
  }
}
