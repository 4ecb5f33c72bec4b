package io.dpsub.sql.text;

import io.dpsub.sql.text.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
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
  private @Nullable Fingerprint fingerprint;

  private StatementText(String original, boolean prepared, boolean standardStrings) {
    this.original = original;
    this.prepared = prepared;
    this.standardStrings = standardStrings;
    queryStart = QuickReject.afterExplainDpsub(original);
    boolean commented = original.contains("/*") || original.contains("--");
    body = (commented ? withoutComments() : explained()).trim();
  }

  /** In a prepared statement a question mark is a parameter; in a plain one it is an operator. */
  public static StatementText of(String sql, boolean prepared, boolean standardStrings) {
    return new StatementText(sql, prepared, standardStrings);
  }

  /** False when the statement is certain to be left alone. Allocates nothing. */
  public static boolean mayBeOurs(String sql, int minTables) {
    return quickReject(sql, minTables) == null;
  }

  /** Why {@link #mayBeOurs} is false, or null when it is true. */
  public static @Nullable Reason quickReject(String sql, int minTables) {
    return QuickReject.reason(sql, minTables);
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

  private String withoutComments() {
    StringBuilder rest = new StringBuilder(original.length());
    Lexer lexer = new Lexer(original, prepared, standardStrings);
    int copied = queryStart;
    boolean leading = true;
    while (lexer.hasNext()) {
      Kind kind = lexer.next();
      boolean inQuery = lexer.start() >= queryStart;
      leading &= !(inQuery && kind.significant());
      if (kind == Kind.COMMENT) {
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
        && ownHints == text.ownHints;
  }

  @Override
  public int hashCode() {
    return body.hashCode();
  }
}
