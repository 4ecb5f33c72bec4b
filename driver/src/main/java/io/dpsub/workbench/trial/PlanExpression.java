package io.dpsub.workbench.trial;

import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An expression as EXPLAIN VERBOSE prints it. The server puts every operation in parentheses, so
 * that no precedence is needed, and adds words such as SubPlan, which no parser of SQL takes.
 */
public record PlanExpression(List<Token> tokens) {
  /** Two operands and what stands between them. */
  public record Operation(PlanExpression left, String operator, PlanExpression right) {}

  public static PlanExpression of(String text) {
    return new PlanExpression(Lexer.serverTokens(text, true));
  }

  /** Without the spaces and parentheses around it. */
  public PlanExpression bare() {
    int last = tokens.size() - 1;
    if (last < 0) {
      return this;
    }
    if (!tokens.get(0).kind().significant()) {
      return part(1, last + 1).bare();
    }
    if (!tokens.get(last).kind().significant()) {
      return part(0, last).bare();
    }
    return text(0).equals("(") && outermost().size() == 1 ? part(1, last).bare() : this;
  }

  /** The parts between a word or comma, outside all parentheses. */
  public List<PlanExpression> split(String separator) {
    List<PlanExpression> parts = new ArrayList<>();
    int start = 0;
    for (int at : outermost()) {
      if (text(at).equals(separator)) {
        parts.add(part(start, at));
        start = at + 1;
      }
    }
    parts.add(part(start, tokens.size()));
    return parts;
  }

  /** The terms of an AND or OR, through any parentheses. */
  public List<PlanExpression> terms(String junction) {
    List<PlanExpression> parts = bare().split(junction);
    return parts.size() == 1
        ? List.of(bare())
        : parts.stream().flatMap(part -> part.terms(junction).stream()).toList();
  }

  /** Its operator, or the IS of a test. */
  public Optional<Operation> operation() {
    return outermost().stream()
        .filter(at -> tokens.get(at).kind() == Token.Kind.OPERATOR || text(at).equals("IS"))
        .findFirst()
        .map(at -> new Operation(part(0, at).bare(), text(at), part(at + 1, tokens.size()).bare()));
  }

  /** The relations whose columns it names. */
  public Set<String> aliases() {
    return IntStream.range(0, tokens.size())
        .filter(this::isAlias)
        .mapToObj(at -> Names.parse(text(at)))
        .collect(Collectors.toSet());
  }

  /** Whether it can be computed from one row of this relation alone. */
  public boolean readsOnly(Set<String> names) {
    return !aliases().isEmpty()
        && names.containsAll(aliases())
        && tokens.stream()
            .noneMatch(
                token ->
                    token.kind() == Token.Kind.NUMBERED_MARKER
                        || token.text().matches("(Sub|Init)Plan"));
  }

  /** The names in it, as written, but for those of columns of other relations than these. */
  public Stream<String> names(Set<String> relations) {
    return IntStream.range(0, tokens.size())
        .filter(
            at ->
                isName(at)
                    && !isAlias(at)
                    && !text(at + 1).equals("(")
                    && !text(at - 1).equals("::"))
        .filter(at -> !isAlias(at - 2) || relations.contains(Names.parse(text(at - 2))))
        .mapToObj(this::text);
  }

  /** The numbers of its markers. */
  public IntStream markers() {
    return tokens.stream()
        .filter(token -> token.kind() == Token.Kind.NUMBERED_MARKER)
        .mapToInt(token -> Integer.parseInt(token.text().substring(1)));
  }

  public boolean holdsValue() {
    return tokens.stream()
        .anyMatch(token -> token.kind() == Token.Kind.STRING || token.kind() == Token.Kind.NUMBER);
  }

  public String text() {
    return tokens.stream().map(Token::text).collect(Collectors.joining());
  }

  /** The text without the names of relations, as an index or a query on one table takes it. */
  public String unqualified() {
    return IntStream.range(0, tokens.size())
        .filter(at -> !isAlias(at) && !isAlias(at - 1))
        .mapToObj(this::text)
        .collect(Collectors.joining())
        .strip();
  }

  private boolean isAlias(int at) {
    return isName(at)
        && text(at + 1).equals(".")
        && !text(at - 1).equals("::")
        && !text(at - 2).equals("COLLATE")
        && !text(at + 3).equals("(")
        && !text(at - 2).equals("OPERATOR");
  }

  private boolean isName(int at) {
    return !text(at).isEmpty()
        && (tokens.get(at).kind() == Token.Kind.WORD
            || tokens.get(at).kind() == Token.Kind.QUOTED_NAME);
  }

  /** The places of the tokens that no bracket encloses. A pair of brackets counts as its first. */
  private List<Integer> outermost() {
    List<Integer> places = new ArrayList<>();
    int depth = 0;
    for (int at = 0; at < tokens.size(); at++) {
      if (depth == 0) {
        places.add(at);
      }
      depth +=
          switch (text(at)) {
            case "(", "[" -> 1;
            case ")", "]" -> -1;
            default -> 0;
          };
    }
    return places;
  }

  private PlanExpression part(int from, int to) {
    return new PlanExpression(tokens.subList(from, to));
  }

  private String text(int at) {
    return at >= 0 && at < tokens.size() ? tokens.get(at).text() : "";
  }
}
