package io.dpsub.sql;

import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.StatementText;
import io.dpsub.sql.text.TokenCursor;

/**
 * One text, parsed.
 *
 * @param end where the query ends, before any semicolon
 * @param markers the offsets of its parameter markers
 */
@SuppressWarnings("ArrayRecordComponent")
record ParsedStatement(QuerySyntax query, Mentions mentions, int end, int[] markers) {
  static ParsedStatement of(StatementText text) {
    TokenCursor tokens = new TokenCursor(text);
    Mentions mentions = new Mentions();
    QuerySyntax query = new QueryParser(tokens, mentions).query();
    int end = tokens.since(0).end();
    boolean closed = false;
    while (tokens.accept(";")) {
      closed = true;
    }
    if (!tokens.atEnd()) {
      throw closed ? new Refusal(Reason.SEVERAL_STATEMENTS) : tokens.unexpected();
    }
    return new ParsedStatement(query, mentions, end, tokens.markers());
  }
}
