package io.dpsub.sql.syntax;

import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.StatementText;
import io.dpsub.sql.text.Token.Kind;
import io.dpsub.sql.text.TokenCursor;
import io.dpsub.stats.RelationName;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the tokens alone tell of a query, whatever its syntax. Every name counts as a possible
 * table, type and function, so that nothing can hide from the catalog.
 *
 * @param end where the query ends, before any semicolon
 * @param showsOrder a keyword with which the answer may show the order of rows, or null
 * @param ordered whether ORDER BY stands outside all parentheses
 * @param garbled whether it has what no server accepts, what dropping a comment could mend, or a
 *     JDBC escape for a function, whose real name we cannot see
 */
public record Outline(
    Mentions mentions, int end, @Nullable String showsOrder, boolean ordered, boolean garbled) {
  private static final Set<String> LOCKS = Keywords.words("update share no key");
  private static final Set<String> SHOW_ORDER =
      Keywords.words(
          "limit offset fetch over tablesample json_arrayagg json_objectagg json_array xmlagg");

  /** Refuses whatever writes, locks or samples. */
  public static Outline of(StatementText text) {
    TokenCursor tokens = new TokenCursor(text);
    int first = 0;
    while (tokens.word(first).equals("(")) {
      first++;
    }
    if (!QueryParser.QUERY_STARTS.contains(tokens.word(first))) {
      throw new Refusal(Reason.NOT_A_QUERY);
    }
    Mentions mentions = new Mentions();
    String showsOrder = null;
    boolean ordered = false;
    boolean garbled = false;
    int depth = 0;
    String schema = null;
    while (!tokens.atEnd() && !tokens.is(";")) {
      requireNoEffect(tokens);
      showsOrder = showsOrder == null ? orderShownBy(tokens) : showsOrder;
      ordered |= depth == 0 && tokens.is("order") && tokens.word(1).equals("by");
      depth += tokens.is("(") ? 1 : tokens.is(")") ? -1 : 0;
      garbled |= depth < 0 || isGarbled(tokens);
      schema = takeMention(tokens, schema, mentions);
    }
    int end = tokens.since(0).end();
    tokens.expectEnd();
    return new Outline(mentions, end, showsOrder, ordered, garbled || depth != 0);
  }

  /** Returns the name that qualifies the next one, if any. */
  private static @Nullable String takeMention(
      TokenCursor tokens, @Nullable String schema, Mentions mentions) {
    int start = tokens.offset();
    Kind kind = tokens.kind(0);
    if (kind == Kind.OPERATOR) {

      mentions.operators.add(tokens.take().replace("??", "?").replace("!=", "<>"));
    } else if (kind == Kind.WORD || kind == Kind.QUOTED_NAME) {
      String name = tokens.label();
      if (tokens.is("(")) {
        mentions.call(name, null);
      } else if (schema != null) {
        mentions.attributes.add(name);
      }
      mentions.relations.put(new RelationName(schema, name), 1);
      mentions.types.add(name);
      return tokens.accept(".") ? name : null;
    } else if (tokens.accept(".") && tokens.isName(0) && !tokens.word(1).equals("(")) {
      mentions.call(tokens.label(), null);
    } else if (tokens.offset() == start) {
      tokens.take();
    }
    return null;
  }

  private static boolean isGarbled(TokenCursor tokens) {
    Kind kind = tokens.kind(0);
    return kind == Kind.INVALID
        || kind == Kind.NUMBERED_MARKER
        || (tokens.is("{") && tokens.word(1).equals("fn"))
        || (kind == Kind.STRING && tokens.kind(1) == Kind.STRING);
  }

  private static @Nullable String orderShownBy(TokenCursor tokens) {
    boolean shows =
        SHOW_ORDER.contains(tokens.word(0))
            || (tokens.is("distinct") && tokens.word(1).equals("on"))
            || (tokens.is("array") && tokens.word(1).equals("("));
    return shows ? tokens.word(0).toUpperCase(Locale.ROOT) : null;
  }

  private static void requireNoEffect(TokenCursor tokens) {
    if ((tokens.is("(") || tokens.is(")")) && startsWrite(tokens)) {
      throw new Refusal(tokens.is("(") ? Reason.MODIFIES_DATA : Reason.NOT_A_QUERY);
    }
    if (tokens.is("into")) {
      throw new Refusal(Reason.SELECT_INTO);
    }
    if (tokens.is("for") && LOCKS.contains(tokens.word(1))) {
      throw new Refusal(Reason.LOCKING_CLAUSE);
    }
  }

  /** None of these words is reserved, so each needs the next one to tell it from a name. */
  private static boolean startsWrite(TokenCursor tokens) {
    return switch (tokens.word(1)) {
      case "insert", "merge" -> tokens.word(2).equals("into");
      case "delete" -> tokens.word(2).equals("from");
      case "update" -> tokens.isName(2) || tokens.word(2).equals("only");
      default -> false;
    };
  }
}
