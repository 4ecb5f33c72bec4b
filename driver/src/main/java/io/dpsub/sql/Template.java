package io.dpsub.sql;

import io.dpsub.plan.JoinTree;
import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.Span;
import java.util.Map;
import java.util.NavigableMap;

/** A statement's text with the places where a join order goes. */
final class Template {
  private final String body;
  private final int end;
  private final int[] markers;
  private final NavigableMap<Integer, Edit> edits;
  private final String prefix;
  private final String tag;

  /** The end is that of the query, before any semicolon. */
  Template(
      String body,
      int end,
      int[] markers,
      NavigableMap<Integer, Edit> edits,
      String prefix,
      String tag) {
    this.body = body;
    this.end = end;
    this.markers = markers;
    this.edits = edits;
    this.prefix = prefix;
    this.tag = tag;
  }

  RewrittenSql fill(Map<Integer, JoinTree> joins) {
    RewrittenSql spliced =
        new SqlWriter(body, markers, edits, joins).text(prefix).copy(new Span(0, end)).result();
    return new RewrittenSql(tagged(spliced.text()), spliced.parameterOrder());
  }

  /** The tag follows the first keyword, because pg_stat_statements drops a comment before it. */
  private String tagged(String sql) {
    int offset = 0;
    while (!Lexer.continuesName(sql.charAt(offset))) {
      offset++;
    }
    while (Lexer.continuesName(sql.charAt(offset))) {
      offset++;
    }
    return sql.substring(0, offset) + " /* dpsub:" + tag + " */" + sql.substring(offset);
  }
}
