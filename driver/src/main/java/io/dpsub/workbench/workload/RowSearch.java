package io.dpsub.workbench.workload;

import io.dpsub.sql.syntax.WriteSyntax;
import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.Span;
import io.dpsub.sql.text.SqlWriter;
import io.dpsub.sql.text.StatementText;
import io.dpsub.sql.text.Token;
import io.dpsub.sql.text.TokenCursor;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntUnaryOperator;

/**
 * The plain query that finds the rows of a statement which writes or locks them. Nothing else of
 * such a statement is ever sent.
 *
 * @param unlocked whether a locking clause was taken out
 * @param query with the values of the markers that it keeps
 * @param target the table that an UPDATE or DELETE names
 * @param head such a statement up to its WHERE, if it names no other table, or an INSERT or CREATE
 *     TABLE up to its query; otherwise empty
 * @param tail its RETURNING clause
 * @param markers for each marker of the query, its place in the statement
 */
public record RowSearch(
    Kind kind,
    boolean unlocked,
    WorkloadQuery query,
    String target,
    String head,
    String tail,
    List<Integer> markers) {
  /** What the statement does with the rows. */
  public enum Kind {
    READS,
    LOCKS,
    UPDATES,
    DELETES
  }

  private static final Set<String> STRENGTHS = Keywords.words("update share no key");

  /** Any other statement comes back as it is, and is a query or will not be admitted. */
  public static RowSearch of(WorkloadQuery statement) {
    try {
      WriteSyntax insert = WriteSyntax.of(statement.text());
      WorkloadQuery reading = insert == null ? statement : statement.withBody(insert.query());
      String unlocked = withoutLocks(reading.text());
      boolean locks = !unlocked.equals(reading.text().body());
      WorkloadQuery query = locks ? reading.withBody(unlocked) : reading;
      Kind kind = locks ? Kind.LOCKS : Kind.READS;
      return insert == null ? write(query, kind) : plain(kind, query, insert.before());
    } catch (Refusal refusal) {
      return plain(Kind.READS, statement, "");
    }
  }

  private static RowSearch plain(Kind kind, WorkloadQuery query, String head) {
    return new RowSearch(kind, kind == Kind.LOCKS, query, "", head, "", List.of());
  }

  private static String withoutLocks(StatementText text) {
    TokenCursor tokens = new TokenCursor(text);
    StringBuilder rest = new StringBuilder();
    int copied = 0;
    while (!tokens.atEnd()) {
      int start = tokens.offset();
      if (STRENGTHS.contains(tokens.word(1)) && tokens.accept("for")) {
        while (STRENGTHS.contains(tokens.word(0))) {
          tokens.take();
        }
        if (tokens.accept("of")) {
          tokens.list(tokens::name);
        }
        if (!tokens.accept("nowait")) {
          tokens.accept("skip", "locked");
        }
        rest.append(text.body(), copied, start);
        copied = tokens.offset();
      } else {
        tokens.take();
      }
    }
    return rest + text.body().substring(copied);
  }

  private static RowSearch write(WorkloadQuery statement, Kind otherwise) {
    StatementText text = statement.text();
    TokenCursor tokens = new TokenCursor(text);
    if (tokens.is("with")) {
      skipTo(tokens, "select update delete insert merge");
    }
    Span with = new Span(0, tokens.offset());
    boolean deletes = tokens.accept("delete", "from");
    if (!deletes && !tokens.accept("update")) {
      return plain(otherwise, statement, "");
    }
    int start = tokens.offset();
    tokens.accept("only");
    int nameStart = tokens.offset();
    String alias = tokens.name();
    while (tokens.accept(".")) {
      alias = tokens.label();
    }
    String target = text.at(tokens.since(nameStart));
    tokens.accept("*");
    if (tokens.accept("as") || (tokens.isName(0) && !tokens.is("set"))) {
      alias = tokens.name();
    }
    Span table = tokens.since(start);
    SqlWriter out = new SqlWriter(text).copy(with).text("SELECT " + Names.quote(alias) + ".*");
    boolean subqueries = !deletes && copySubqueries(tokens, out);
    out.text(" FROM ").copy(table);
    boolean joins = tokens.accept(deletes ? "using" : "from");
    if (joins) {
      out.text(", ").copy(skipTo(tokens, "where returning"));
    }
    String head =
        joins || subqueries || with.end() > 0
            ? ""
            : statement.withBody(text.body().substring(0, tokens.offset())).sql();
    out.text(" ").copy(skipTo(tokens, "returning"));
    String tail = text.at(skipTo(tokens, ""));
    tokens.expectEnd();
    RewrittenSql search = out.result();
    return new RowSearch(
        deletes ? Kind.DELETES : Kind.UPDATES,
        otherwise == Kind.LOCKS,
        statement.rewritten(search),
        target,
        head,
        tail,
        search.parameterOrder());
  }

  /** A subquery that gives a column its new value is searched for each row, so it is timed too. */
  private static boolean copySubqueries(TokenCursor tokens, SqlWriter out) {
    boolean any = false;
    tokens.expect("set");
    do {
      boolean single = tokens.isName(0) && tokens.word(1).equals("=");
      boolean subquery = single && tokens.word(2).equals("(") && tokens.word(3).equals("select");
      skipTo(tokens, "=");
      tokens.expect("=");
      Span value = skipTo(tokens, ", from where returning");
      if (subquery) {
        out.text(", ").copy(value);
        any = true;
      }
    } while (tokens.accept(","));
    return any;
  }

  /** Moves up to one of these words outside all brackets, or to the end. */
  private static Span skipTo(TokenCursor tokens, String words) {
    Set<String> stops = Keywords.words(words + " ;");
    int start = tokens.offset();
    int depth = 0;
    while (!tokens.atEnd()
        && (depth > 0 || tokens.word(0).isEmpty() || !stops.contains(tokens.word(0)))) {
      depth += tokens.is("[") ? 1 : tokens.is("]") ? -1 : 0;
      if (!tokens.accept("distinct", "from") && !(tokens.accept(".") && tokens.is("("))) {
        tokens.skip();
      }
    }
    return new Span(start, tokens.offset());
  }

  /**
   * A rewritten search in which each marker has its number in the statement, since markers may move
   * and repeat.
   */
  public String numbered(String rewritten, List<Integer> order) {
    return withNumbers(rewritten, next -> markers.get(order.get(next)));
  }

  /** The statement with a numbered search's WHERE, if that is all in which the searches differ. */
  public Optional<String> statementThatSearchesAs(String numbered) {
    StatementText text = StatementText.of(numbered, false, true);
    TokenCursor tokens = new TokenCursor(text);
    boolean alike =
        !head.isEmpty()
            && tokens.is("select")
            && fromClause(tokens).equals(fromClause(new TokenCursor(query.text())));
    String where = text.at(skipTo(tokens, "union except intersect group order limit offset"));
    boolean complete = tokens.atEnd() && !tail.contains("?");
    return alike && complete
        ? Optional.of(withNumbers(head, next -> next) + " " + where + " " + tail)
        : Optional.empty();
  }

  /** Its names, so that an alias which repeats the table's name makes no difference. */
  private static Set<String> fromClause(TokenCursor tokens) {
    skipTo(tokens, "from");
    Set<String> words = new HashSet<>(Set.of("as"));
    while (!tokens.atEnd() && !tokens.is("where")) {
      words.add(Names.parse(tokens.take()));
    }
    return words;
  }

  private static String withNumbers(String sql, IntUnaryOperator place) {
    StringBuilder out = new StringBuilder();
    int next = 0;
    for (Token token : Lexer.tokens(sql, true)) {
      out.append(
          switch (token.kind()) {
            case MARKER -> "$" + (1 + place.applyAsInt(next++));
            case OPERATOR -> token.text().replace("??", "?");
            default -> token.text();
          });
    }
    return out.toString();
  }

  /** A search as the driver would get it: behind its INSERT, if it has one. It is never sent. */
  public WorkloadQuery sentAs(WorkloadQuery search) {
    return writes() || head.isEmpty() ? search : search.withBody(head + search.sentSql());
  }

  public boolean writes() {
    return kind == Kind.UPDATES || kind == Kind.DELETES;
  }

  /** The server gives no parallel workers to a statement that writes or locks. */
  public Map<String, String> settings() {
    return kind == Kind.READS && !Names.fold(head).startsWith("insert")
        ? Map.of()
        : Map.of("max_parallel_workers_per_gather", "0");
  }
}
