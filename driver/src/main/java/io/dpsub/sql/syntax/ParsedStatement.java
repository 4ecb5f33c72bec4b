package io.dpsub.sql.syntax;

import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.StatementText;
import io.dpsub.sql.text.TokenCursor;

/** One query, parsed. Its span ends before any semicolon. */
public record ParsedStatement(QuerySyntax query, Mentions mentions) {
  /** Throws a {@link Refusal} at whatever it does not understand for certain. */
  public static ParsedStatement of(StatementText text) {
    TokenCursor tokens = new TokenCursor(text);
    Mentions mentions = new Mentions();
    QuerySyntax query = new QueryParser(tokens, mentions).query();
    tokens.expectEnd();
    return new ParsedStatement(query, mentions);
  }
}
