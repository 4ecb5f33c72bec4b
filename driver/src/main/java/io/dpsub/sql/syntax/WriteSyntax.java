package io.dpsub.sql.syntax;

import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.StatementText;
import io.dpsub.sql.text.TokenCursor;
import io.dpsub.stats.RelationName;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An INSERT ... SELECT or CREATE TABLE AS, cut into the query and the words around it.
 *
 * @param query with any WITH clause that stood before the INSERT
 * @param target the table that an INSERT fills; null for a new one
 */
public record WriteSyntax(
    String before, String query, String after, @Nullable RelationName target) {
  private static final Set<String> TABLE_KINDS =
      Keywords.words("global local temp temporary unlogged");

  /** Null if the text is no write. Any other write than these two is refused. */
  public static @Nullable WriteSyntax of(StatementText text) {
    if (!text.mentions("insert") && !text.mentions("create")) {
      return null;
    }
    TokenCursor tokens = new TokenCursor(text);
    if (tokens.is("with")) {
      // Neither word is reserved, but only a statement can follow a CTE's parenthesis.
      while (!tokens.atEnd() && !(tokens.is("insert") && tokens.word(1).equals("into"))) {
        tokens.skip();
      }
    }
    int start = tokens.offset();
    RelationName target = null;
    if (tokens.accept("insert", "into")) {
      target = insertTarget(tokens);
    } else if (start == 0 && tokens.accept("create")) {
      newTable(tokens);
    } else {
      return null;
    }
    int queryStart = tokens.offset();
    if (start > 0 && tokens.is("with")) {
      throw new Refusal(Reason.NOT_A_QUERY, "two WITH clauses");
    }
    int queryEnd = queryEnd(tokens, queryStart);
    String after = target == null && tokens.accept("with", "data") ? " WITH DATA" : "";
    tokens.expectEnd();
    String sql = text.body();
    return new WriteSyntax(
        sql.substring(start, queryStart) + " ",
        sql.substring(0, start) + sql.substring(queryStart, queryEnd),
        after,
        target);
  }

  private static RelationName insertTarget(TokenCursor tokens) {
    RelationName target = FromParser.relationName(tokens);
    if (tokens.accept("as")) {
      tokens.name();
    }
    if (tokens.is("(") && tokens.isName(1) && !tokens.word(1).equals("values")) {
      tokens.parenthesized(() -> tokens.list(tokens::name));
    }
    if (!tokens.accept("overriding", "system", "value")) {
      tokens.accept("overriding", "user", "value");
    }
    return target;
  }

  private static void newTable(TokenCursor tokens) {
    while (TABLE_KINDS.contains(tokens.word(0))) {
      tokens.take();
    }
    if (!tokens.accept("table")) {
      throw new Refusal(Reason.NOT_A_QUERY);
    }
    while (!tokens.accept("as")) {
      if (tokens.atEnd() || tokens.is(";")) {
        throw new Refusal(Reason.NOT_A_QUERY);
      }
      tokens.skip();
    }
  }

  private static int queryEnd(TokenCursor tokens, int start) {
    while (!tokens.atEnd() && !tokens.is(";") && !atWithData(tokens)) {
      if (tokens.is("returning") || (tokens.is("on") && tokens.word(1).equals("conflict"))) {
        throw new Refusal(Reason.NOT_A_QUERY, tokens.is("on") ? "ON CONFLICT" : "RETURNING");
      }
      tokens.skip();
    }
    return Math.max(start, tokens.since(start).end());
  }

  private static boolean atWithData(TokenCursor tokens) {
    int data = tokens.word(1).equals("no") ? 2 : 1;
    return tokens.is("with")
        && tokens.word(data).equals("data")
        && !tokens.word(data + 1).equals("as")
        && !tokens.word(data + 1).equals("(");
  }
}
