package io.dpsub.sql.syntax;

import io.dpsub.sql.syntax.FromSyntax.Alias;
import io.dpsub.sql.syntax.FromSyntax.Content;
import io.dpsub.sql.syntax.FromSyntax.Item;
import io.dpsub.sql.syntax.FromSyntax.Join;
import io.dpsub.sql.syntax.FromSyntax.Side;
import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Limits;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.Span;
import io.dpsub.sql.text.TokenCursor;
import io.dpsub.stats.RelationName;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads one FROM clause. */
final class FromParser {
  private static final Set<String> JOIN_STARTS =
      Keywords.words("join inner left right full cross natural");
  private static final Set<String> OUTER = Keywords.words("left right full");

  private final TokenCursor tokens;
  private final Mentions mentions;
  private final QueryParser queries;
  private final ExpressionParser expressions;
  private int relations;

  FromParser(
      TokenCursor tokens, Mentions mentions, QueryParser queries, ExpressionParser expressions) {
    this.tokens = tokens;
    this.mentions = mentions;
    this.queries = queries;
    this.expressions = expressions;
  }

  List<FromSyntax> items() {
    return tokens.list(this::joins);
  }

  int relations() {
    return relations;
  }

  private FromSyntax joins() {
    FromSyntax tree = primary();
    while (JOIN_STARTS.contains(tokens.word(0))) {
      int start = tokens.offset();
      if (tokens.accept("cross", "join")) {
        tree = new Join(Side.INNER, tree, primary(), null, List.of(), null);
      } else if (tokens.accept("natural")) {
        mentions.operators.add("=");
        tree = new Join(side(), tree, primary(), null, List.of(), tokens.since(start));
      } else {
        tree = withCondition(side(), tree, joins());
      }
    }
    return tree;
  }

  private Side side() {
    String word = tokens.word(0);
    boolean outer = tokens.acceptAny(OUTER);
    tokens.accept(outer ? "outer" : "inner");
    tokens.expect("join");
    return outer ? Side.valueOf(word.toUpperCase(Locale.ROOT)) : Side.INNER;
  }

  private Join withCondition(Side side, FromSyntax left, FromSyntax right) {
    int start = tokens.offset();
    if (tokens.accept("using")) {
      mentions.operators.add("=");
      List<String> columns = tokens.parenthesized(() -> tokens.list(tokens::name));
      return new Join(side, left, right, null, columns, tokens.since(start));
    }
    tokens.expect("on");
    return new Join(side, left, right, expressions.expression(), List.of(), null);
  }

  private FromSyntax primary() {
    int start = tokens.offset();
    if (tokens.is("(") && !queries.atSubquery()) {
      FromSyntax inner = tokens.parenthesized(this::joins);
      if (!(inner instanceof Join)) {
        throw tokens.unexpected();
      }
      boolean aliased = tokens.is("as") || tokens.isName(0);
      return aliased ? item(start, new FromSyntax.AliasedJoin(tokens.since(start), inner)) : inner;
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

  private Item item(int start, Content content) {
    Span contentSpan = tokens.since(start);
    Alias alias = null;
    if (tokens.accept("as") || tokens.isName(0)) {
      int nameStart = tokens.offset();
      alias =
          new Alias(
              tokens.name(),
              tokens.since(nameStart),
              tokens.is("(")
                  ? tokens.parenthesized(() -> tokens.list(this::columnAlias))
                  : List.of());
    }
    if (tokens.is("tablesample")) {
      throw new Refusal(Reason.VOLATILE_FUNCTION, "TABLESAMPLE");
    }
    return new Item(tokens.since(start), contentSpan, content, alias);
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
