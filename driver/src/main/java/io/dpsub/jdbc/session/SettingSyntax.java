package io.dpsub.jdbc.session;

import io.dpsub.jdbc.session.SessionChange.Assignment;
import io.dpsub.jdbc.session.SessionChange.ConfigCall;
import io.dpsub.jdbc.session.SessionChange.Event;
import io.dpsub.jdbc.session.SettingValue.Special;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Token.Kind;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Reads SET, RESET and set_config. It never moves past the end of a statement. */
final class SettingSyntax {
  /** The server quotes each element of these lists as a name. */
  private static final Set<String> LISTS_OF_NAMES = Set.of("search_path", "temp_tablespaces");

  private SettingSyntax() {}

  /** Reads what follows the word SET or RESET. Null if it is about the transaction alone. */
  static @Nullable SessionChange command(StatementTokens tokens, boolean reset) {
    boolean local = tokens.accept("local");
    String name = name(tokens);
    while ("session".equals(name)) {
      name = name(tokens);
    }
    if (name == null) {
      return Event.UNNAMED_SETTING;
    }
    return switch (name) {
      case "transaction", "characteristics", "constraints", "names" -> null;
      case "all" -> Event.RESET_ALL;
      // The first also resets the role.
      case "authorization", "xml", "catalog" -> Event.UNKNOWN;
      case "schema" -> assignment("search_path", tokens, reset, local);
      case "time" -> timeZone(tokens, reset, local);
      default -> assignment(name, tokens, reset, local);
    };
  }

  private static SessionChange timeZone(StatementTokens tokens, boolean reset, boolean local) {
    tokens.accept("zone");
    return assignment("timezone", tokens, reset || tokens.is("local"), local);
  }

  private static SessionChange assignment(
      String name, StatementTokens tokens, boolean reset, boolean local) {
    if (!tokens.accept("to")) {
      tokens.accept("=");
    }
    boolean toDefault = reset || tokens.accept("default");
    return new Assignment(name, toDefault ? Special.DEFAULT : value(name, tokens), local);
  }

  private static @Nullable String name(StatementTokens tokens) {
    StringJoiner name = new StringJoiner(".");
    do {
      String part = tokens.name();
      if (part == null) {
        return null;
      }
      name.add(part);
      tokens.advance();
    } while (tokens.accept("."));
    return name.toString().toLowerCase(Locale.ROOT);
  }

  private static SettingValue value(String name, StatementTokens tokens) {
    StringJoiner list = new StringJoiner(", ");
    do {
      String element = tokens.is(Kind.STRING) ? tokens.string() : tokens.name();
      // The server prints an integer anew, so only one without leading zeros stays as it is.
      if (tokens.is(Kind.NUMBER) && tokens.text().matches("0|[1-9]\\d*|\\d*\\.\\d+")) {
        element = tokens.text();
      }
      if (element == null) {
        return Special.UNKNOWN;
      }
      list.add(LISTS_OF_NAMES.contains(name) ? Names.quote(element) : element);
      tokens.advance();
    } while (tokens.accept(","));
    return tokens.atEndOfStatement() ? new SettingValue.Text(list.toString()) : Special.UNKNOWN;
  }

  /** Reads what follows "set_config(", up to the closing bracket or to what is not understood. */
  static ConfigCall call(StatementTokens tokens) {
    SettingValue name = argument(tokens, ",");
    SettingValue value = name == Special.UNKNOWN ? name : argument(tokens, ",");
    SettingValue local = value == Special.UNKNOWN ? value : argument(tokens, ")");
    return new ConfigCall(name, value, local);
  }

  private static SettingValue argument(StatementTokens tokens, String end) {
    boolean cast = tokens.accept("cast") && tokens.accept("(");
    String text = tokens.is("true") || tokens.is("false") ? tokens.text() : tokens.string();
    if (text == null && !tokens.is(Kind.MARKER)) {
      return Special.UNKNOWN;
    }
    SettingValue value =
        text == null
            ? new SettingValue.Parameter(tokens.markersPassed())
            : new SettingValue.Text(text);
    tokens.advance();
    if (tokens.accept(cast ? "as" : "::")
        && !(tokens.accept("text") || tokens.accept("varchar") || tokens.accept("boolean"))) {
      return Special.UNKNOWN;
    }
    return (!cast || tokens.accept(")")) && tokens.accept(end) ? value : Special.UNKNOWN;
  }
}
