package io.dpsub.sql.syntax;

import io.dpsub.sql.syntax.FromSyntax.Alias;
import io.dpsub.sql.syntax.FromSyntax.Content;
import io.dpsub.sql.syntax.FromSyntax.Item;
import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Limits;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.Span;
import io.dpsub.sql.text.TokenCursor;
import io.dpsub.stats.RelationName;
import java.util.List;
import java.util.Set;

/**
 * Masks one FROM clause: each relation and each join condition becomes a placeholder in a {@link
 * JoinSkeleton}. Parentheses go around every join on the right of another, where the two grammars
 * would disagree.
 */
final class FromParser {
  private static final Set<String> JOIN_STARTS =
      Keywords.words("join inner left right full cross natural");
  private static final Set<String> OUTER = Keywords.words("left right full");

  private final TokenCursor tokens;
  private final Mentions mentions;
  private final QueryParser queries;
  private final ExpressionParser expressions;
  private final JoinSkeleton skeleton = new JoinSkeleton();
  private int relations;

  FromParser(
      TokenCursor tokens, Mentions mentions, QueryParser queries, ExpressionParser expressions) {
    this.tokens = tokens;
    this.mentions = mentions;
    this.queries = queries;
    this.expressions = expressions;
  }

  List<FromSyntax> items() {
    return tokens.list(() -> skeleton.parse(joins()));
  }

  int relations() {
    return relations;
  }

  private String joins() {
    String masked = primary();
    while (JOIN_STARTS.contains(tokens.word(0))) {
      if (tokens.accept("cross", "join")) {
        masked += " CROSS JOIN " + asOperand(primary());
      } else if (tokens.accept("natural")) {
        masked += " NATURAL" + joinKeyword() + asOperand(primary());
      } else {
        masked += joinKeyword() + asOperand(joins()) + condition();
      }
    }
    return masked;
  }

  private static String asOperand(String masked) {
    return JoinSkeleton.isJoin(masked) ? "(" + masked + ")" : masked;
  }

  private String joinKeyword() {
    String side = tokens.word(0);
    if (tokens.acceptAny(OUTER)) {
      tokens.accept("outer");
    } else {
      tokens.accept("inner");
      side = "inner";
    }
    tokens.expect("join");
    return " " + side + " JOIN ";
  }

  private String condition() {
    if (tokens.accept("using")) {
      mentions.operators.add("=");
      return skeleton.maskUsing(tokens.parenthesized(() -> tokens.list(tokens::name)));
    }
    tokens.expect("on");
    return skeleton.maskOn(expressions.expression());
  }

  private String primary() {
    int start = tokens.offset();
    if (tokens.is("(") && !queries.atSubquery()) {
      String inner = tokens.parenthesized(this::joins);
      if (!JoinSkeleton.isJoin(inner)) {
        throw tokens.unexpected();
      }
      boolean aliased = tokens.is("as") || tokens.isName(0);
      return aliased
          ? item(start, new FromSyntax.AliasedJoin(tokens.since(start), skeleton.parse(inner)))
          : inner;
    }
    if (++relations > Limits.BLOCK_RELATIONS) {
      throw new Refusal(Reason.TOO_MANY_TABLES);
    }
    boolean lateral = tokens.accept("lateral");
    if (tokens.is("(")) {
      return item(start, new FromSyntax.Derived(queries.subquery(), lateral));
    }
    return item(start, lateral || atFunction() ? functions() : named());
  }

  private boolean atFunction() {
    int next = tokens.word(1).equals(".") ? 3 : 1;
    return !tokens.is("only")
        && (tokens.word(next).equals("(") || (tokens.is("rows") && tokens.word(1).equals("from")));
  }

  private Content functions() {
    List<Expr> calls =
        tokens.accept("rows", "from")
            ? expressions.parenthesizedList()
            : List.of(expressions.operand());
    tokens.accept("with", "ordinality");
    return new FromSyntax.Functions(calls);
  }

  private Content named() {
    boolean only = tokens.accept("only");
    RelationName name =
        only && tokens.is("(")
            ? tokens.parenthesized(() -> relationName(tokens))
            : relationName(tokens);
    tokens.accept("*");
    mentions.relations.merge(name, 1, Integer::sum);
    return new FromSyntax.Named(name);
  }

  static RelationName relationName(TokenCursor tokens) {
    String schema = null;
    String name = tokens.name();
    while (tokens.accept(".")) {
      schema = name;
      name = tokens.label();
    }
    return new RelationName(schema, name);
  }

  private String item(int start, Content content) {
    Span contentSpan = tokens.since(start);
    Alias alias = null;
    if (tokens.accept("as") || tokens.isName(0)) {
      String name = tokens.name();
      alias =
          new Alias(
              name,
              tokens.is("(")
                  ? tokens.parenthesized(() -> tokens.list(this::columnAlias))
                  : List.of());
    }
    if (tokens.is("tablesample")) {
      throw new Refusal(Reason.VOLATILE_FUNCTION, "TABLESAMPLE");
    }
    return skeleton.mask(new Item(tokens.since(start), contentSpan, content, alias));
  }

  /** A function that returns records has a type after each column's name. */
  private String columnAlias() {
    String name = tokens.name();
    if (!tokens.is(",") && !tokens.is(")")) {
      mentions.cast(TypeNames.read(tokens));
    }
    return name;
  }
}
