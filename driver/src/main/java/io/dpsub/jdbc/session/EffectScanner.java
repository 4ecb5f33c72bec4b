package io.dpsub.jdbc.session;

import io.dpsub.jdbc.session.SessionChange.Assignment;
import io.dpsub.jdbc.session.SessionChange.ConfigCall;
import io.dpsub.jdbc.session.SessionChange.Event;
import io.dpsub.jdbc.session.SettingValue.Special;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds a text's effect, in linear time. Every statement passes here, so of a usual one only the
 * first word is lexed.
 */
public final class EffectScanner {
  private static final String SET_CONFIG = "set_config";

  private final StatementTokens tokens;
  private final List<SessionChange> changes = new ArrayList<>();

  private EffectScanner(String sql, boolean standardStrings) {
    tokens = new StatementTokens(sql, standardStrings);
  }

  public static SessionEffect effectOf(String sql) {
    if (isUsual(sql)) {
      return SessionEffect.NONE;
    }
    SessionEffect effect = new EffectScanner(sql, true).scan();
    if (sql.indexOf('\\') < 0) {
      return effect;
    }
    // Where a string ends then depends on standard_conforming_strings.
    SessionEffect withEscapes = new EffectScanner(sql, false).scan();
    return effect.changes().equals(withEscapes.changes()) ? effect : effect.and(withEscapes);
  }

  private static boolean isUsual(String sql) {
    StatementTokens first = new StatementTokens(sql, true);
    boolean harmless =
        (first.is("select") || first.is("with"))
            ? !mayHaveInto(sql)
            : first.is("insert") || first.is("update") || first.is("delete");
    if (!harmless) {
      return false;
    }
    int semicolon = sql.indexOf(';');
    return (semicolon < 0 || semicolon == sql.length() - 1)
        && !mentionsSetConfig(sql, 'g')
        && !mentionsSetConfig(sql, 'G');
  }

  private static boolean mayHaveInto(String sql) {
    return sql.contains("into") || sql.contains("INTO") || sql.contains("Into");
  }

  /** Its last letter is its rarest, and the search for one character is fast. */
  private static boolean mentionsSetConfig(String sql, char lastLetter) {
    int last = SET_CONFIG.length() - 1;
    for (int i = sql.indexOf(lastLetter, last); i >= 0; i = sql.indexOf(lastLetter, i + 1)) {
      if (sql.regionMatches(true, i - last, SET_CONFIG, 0, last)) {
        return true;
      }
    }
    return false;
  }

  private SessionEffect scan() {
    while (!tokens.atEndOfText() && changes.size() <= SessionEffect.MOST_CHANGES) {
      statement();
      tokens.advance();
    }
    return SessionEffect.of(changes);
  }

  private void statement() {
    String first = tokens.is(Kind.WORD) ? Names.fold(tokens.text()) : "";
    if (!first.isEmpty()) {
      tokens.advance();
    }
    switch (first) {
      case "set", "reset" ->
          Optional.ofNullable(SettingSyntax.command(tokens, first.equals("reset")))
              .ifPresent(changes::add);
      case "select" -> selectList();
      case "commit", "end", "rollback", "abort", "prepare" -> changes.add(Event.TRANSACTION_END);
      case "discard" -> discard();
      case "load", "call" -> note(Event.UNKNOWN);
      case "create" -> create();
      case "analyze", "analyse", "grant", "revoke", "import" -> note(Event.DDL);
      case "alter", "drop", "vacuum" -> note(Event.DDL, Event.UNKNOWN, Event.STRONG_LOCK);
      case "truncate", "lock", "cluster", "reindex", "refresh" -> note(Event.STRONG_LOCK);
      case "do" -> block();
      default -> {}
    }
    rest();
  }

  /** A long script repeats these. Once is enough, unless something was set in between. */
  private void note(Event... events) {
    for (Event event : events) {
      int last = changes.lastIndexOf(event);
      if (last < 0
          || !changes.subList(last, changes.size()).stream().allMatch(Event.class::isInstance)) {
        changes.add(event);
      }
    }
  }

  private void discard() {
    if (tokens.is("all")) {
      changes.add(Event.RESET_ALL);
      changes.add(new Assignment("role", Special.DEFAULT, false));
    } else if (atTemporary()) {
      note(Event.UNKNOWN);
    }
  }

  private void create() {
    note(Event.UNKNOWN);
    if (tokens.accept("or") && tokens.accept("replace")) {
      note(Event.STRONG_LOCK);
    }
    if (!atTemporary()) {
      note(Event.DDL);
      if (!tokens.is("table") && !tokens.is("unlogged")) {
        note(Event.STRONG_LOCK);
      }
    }
  }

  private boolean atTemporary() {
    if (!tokens.accept("global")) {
      tokens.accept("local");
    }
    return tokens.is("temp") || tokens.is("temporary") || tokens.is("pg_temp");
  }

  /** Only calls that make up a whole SELECT are certain to run, and to run once. */
  private void selectList() {
    List<ConfigCall> calls = new ArrayList<>();
    boolean whole;
    do {
      if (tokens.accept("pg_catalog")) {
        tokens.accept(".");
      }
      whole = acceptCall();
      if (whole) {
        calls.add(SettingSyntax.call(tokens));
        if (tokens.accept("as") && tokens.name() != null) {
          tokens.advance();
        }
      }
    } while (whole && calls.size() <= SessionEffect.MOST_CHANGES && tokens.accept(","));
    boolean certain = whole && tokens.atEndOfStatement();
    calls.forEach(call -> add(call, certain));
  }

  private boolean acceptCall() {
    return (tokens.accept(SET_CONFIG) || tokens.accept('"' + SET_CONFIG + '"'))
        && tokens.accept("(");
  }

  private void add(ConfigCall call, boolean certain) {
    ConfigCall noted = certain ? call : new ConfigCall(call.name(), Special.UNKNOWN, call.local());
    boolean bound =
        Stream.of(noted.name(), noted.value(), noted.local())
            .anyMatch(SettingValue.Parameter.class::isInstance);
    changes.add(bound ? noted : SessionEffect.resolve(noted, List.of()));
  }

  private void rest() {
    while (!tokens.atEndOfStatement() && changes.size() <= SessionEffect.MOST_CHANGES) {
      if (acceptCall()) {
        add(SettingSyntax.call(tokens), false);
      } else if (tokens.accept("into")) {
        if (atTemporary()) {
          note(Event.UNKNOWN);
        }
      } else if (!tokens.atEndOfStatement()) {
        tokens.advance();
      }
    }
  }

  /** The server can be asked for the custom settings of a DO block only by their names. */
  private void block() {
    note(Event.DDL, Event.UNKNOWN, Event.STRONG_LOCK);
    for (; !tokens.atEndOfStatement(); tokens.advance()) {
      String body = tokens.string();
      if (body != null) {
        changes.addAll(new EffectScanner(body, true).assignmentsAnywhere().inDoubt().changes());
      }
    }
  }

  private SessionEffect assignmentsAnywhere() {
    while (!tokens.atEndOfText() && changes.size() <= SessionEffect.MOST_CHANGES) {
      if (acceptCall()) {
        add(SettingSyntax.call(tokens), false);
      } else if (!tokens.accept("set")) {
        tokens.advance();
      } else if (SettingSyntax.command(tokens, false) instanceof Assignment assignment
          && assignment.name().contains(".")) {
        changes.add(assignment);
      }
    }
    return SessionEffect.of(changes);
  }
}
