package io.dpsub.sql.text;

import io.dpsub.sql.text.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A statement with its comments set apart. Two are equal when they differ only in comments, so
 * per-request tracing comments do not defeat a cache.
 */
public final class StatementText {
  /** What a {@code dpsub:off} or {@code dpsub:always} comment asks for. */
  public enum Directive {
    NONE,
    OFF,
    ALWAYS
  }

  private static final Pattern DIRECTIVE =
      Pattern.compile(
          "(?:/\\*|--)\\s*dpsub\\s*:\\s*(off|always)\\s*(?:\\*/)?", Pattern.CASE_INSENSITIVE);

  private final String original;
  private final boolean prepared;
  private final boolean standardStrings;
  private final int queryStart;
  private final String body;
  private final List<String> comments = new ArrayList<>();
  private int leadingComments;
  private Directive directive = Directive.NONE;
  private boolean ownHints;
  private boolean commentAfterSemicolon;
  private @Nullable Fingerprint fingerprint;
  private @Nullable String lowerBody;
  private volatile int @Nullable [] markers;

  private StatementText(String original, boolean prepared, boolean standardStrings) {
    this.original = original;
    this.prepared = prepared;
    this.standardStrings = standardStrings;
    queryStart = QuickReject.afterExplainDpsub(original);
    boolean commented = original.contains("/*") || original.contains("--");
    body = trimmed(commented ? withoutComments() : explained());
  }

  /** In a prepared statement a question mark is a parameter; in a plain one it is an operator. */
  public static StatementText of(String sql, boolean prepared, boolean standardStrings) {
    return new StatementText(sql, prepared, standardStrings);
  }

  /** Why a statement is certain to be left alone, or null. Allocates nothing. */
  public static @Nullable Reason quickReject(String sql) {
    return QuickReject.reason(sql);
  }

  /** False unless it may have two tables, or aggregate one. Allocates nothing. */
  public static boolean mayJoin(String sql) {
    return QuickReject.mayJoin(sql);
  }

  public String original() {
    return original;
  }

  /** The query without comments and without EXPLAIN DPSUB. */
  public String body() {
    return body;
  }

  public boolean prepared() {
    return prepared;
  }

  public boolean standardStrings() {
    return standardStrings;
  }

  public Directive directive() {
    return directive;
  }

  public boolean isExplain() {
    return queryStart > 0;
  }

  /** Whether it is EXPLAIN DPSUB ALL. */
  public boolean explainsAll() {
    return isExplain()
        && original.regionMatches(true, queryStart - "all".length(), "all", 0, "all".length());
  }

  /** The offsets in the body of its parameter markers, in order. */
  public int[] markers() {
    int[] known = markers;
    if (known == null) {
      IntStream.Builder offsets = IntStream.builder();
      boolean mayHave = prepared && body.indexOf('?') >= 0;
      for (Lexer lexer = lexer(); mayHave && lexer.hasNext(); ) {
        if (lexer.next() == Kind.MARKER) {
          offsets.add(lexer.start());
        }
      }
      known = offsets.build().toArray();
      markers = known;
    }
    return known.clone();
  }

  /** Whether a name may stand anywhere in the body, in any letter case. */
  public boolean mentions(String name) {
    String lower = lowerBody;
    if (lower == null) {
      lower = body.toLowerCase(Locale.ROOT);
      lowerBody = lower;
    }
    return lower.contains(name.toLowerCase(Locale.ROOT).replace("\"", "\"\""));
  }

  /** A stretch of the body. */
  public String at(Span span) {
    return body.substring(span.start(), span.end());
  }

  /** Another body, read by the same rules. */
  public StatementText withBody(String other) {
    return new StatementText(other, prepared, standardStrings);
  }

  /** The text after EXPLAIN DPSUB; all of it for any other statement. */
  public String explained() {
    return original.substring(queryStart);
  }

  public boolean hasOwnHints() {
    return ownHints;
  }

  /** Puts leading comments before a rewrite of the body, and the others after it. */
  public String withComments(String rewritten) {
    if (comments.isEmpty()) {
      return rewritten;
    }
    List<String> pieces = new ArrayList<>(comments);
    pieces.add(leadingComments, rewritten);
    return String.join(" ", pieces);
  }

  Fingerprint fingerprint() {
    Fingerprint known = fingerprint;
    if (known == null) {
      known = Fingerprint.compute(this);
      fingerprint = known;
    }
    return known;
  }

  Lexer lexer() {
    return new Lexer(body, prepared, standardStrings);
  }

  boolean hasCommentAfterSemicolon() {
    return commentAfterSemicolon;
  }

  /** Unlike {@link String#trim}, this keeps control characters, which the server refuses. */
  private static String trimmed(String sql) {
    int start = 0;
    int end = sql.length();
    while (start < end && Lexer.isSpace(sql.charAt(start))) {
      start++;
    }
    while (start < end && Lexer.isSpace(sql.charAt(end - 1))) {
      end--;
    }
    return sql.substring(start, end);
  }

  private String withoutComments() {
    StringBuilder rest = new StringBuilder(original.length());
    Lexer lexer = new Lexer(original, prepared, standardStrings);
    int copied = queryStart;
    boolean leading = true;
    boolean closed = false;
    while (lexer.hasNext()) {
      Kind kind = lexer.next();
      boolean inQuery = lexer.start() >= queryStart;
      leading &= !(inQuery && kind.significant());
      closed |= kind == Kind.PUNCTUATION && original.charAt(lexer.start()) == ';';
      if (kind == Kind.COMMENT) {
        commentAfterSemicolon |= closed;
        keep(lexer.text(), leading);
        if (inQuery) {
          rest.append(original, copied, lexer.start()).append(' ');
          copied = lexer.end();
        }
      }
    }
    return rest.append(original, copied, original.length()).toString();
  }

  private void keep(String comment, boolean leading) {
    comments.add(comment.startsWith("--") ? comment + "\n" : comment);
    leadingComments += leading ? 1 : 0;
    ownHints |= comment.startsWith("/*+");
    var asked = DIRECTIVE.matcher(comment);
    if (directive != Directive.OFF && asked.matches()) {
      directive = Directive.valueOf(asked.group(1).toUpperCase(Locale.ROOT));
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StatementText text
        && body.equals(text.body)
        && prepared == text.prepared
        && standardStrings == text.standardStrings
        && ownHints == text.ownHints
        && commentAfterSemicolon == text.commentAfterSemicolon;
  }

  @Override
  public int hashCode() {
    return body.hashCode();
  }
}
