package io.dpsub.workbench.workload;

import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.Token;
import io.dpsub.workbench.InputRefused;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a file into statements as psql does. Of the backslash commands it follows those that change
 * what is sent ({@code \set}, {@code \bind}, {@code \g} and its kin), and skips the others.
 */
public final class PsqlScript {
  public static final int MOST_BYTES = 16 << 20;
  private static final Pattern NOTE =
      Pattern.compile("--\\h*(name|parameters)\\h*:\\h*(.*)", Pattern.CASE_INSENSITIVE);
  private static final Pattern COMMAND =
      Pattern.compile("\\\\(\\w*)((?:'(?:[^']|'')*+'|[^\\\\])*+)");
  private static final Pattern ARGUMENT = Pattern.compile("'(?:[^']|'')*+'|\\S+");
  private static final Set<String> SENDING = Set.of("g", "gx", "gset", "watch", "crosstabview");
  private static final Set<String> UNSUPPORTED =
      Set.of("i", "ir", "include", "include_relative", "if", "gexec");

  /** A statement, with its {@code -- name:} if any, and a list of values for each run. */
  public record Piece(int line, String name, String sql, List<List<@Nullable Object>> valueLists) {}

  private final String file;
  private final String text;
  private final Map<String, String> variables = new HashMap<>();
  private final List<Piece> pieces = new ArrayList<>();
  private final StringBuilder sql = new StringBuilder();
  private final List<List<@Nullable Object>> valueLists = new ArrayList<>();
  private String name = "";
  private boolean afterColon;
  private int firstLine;
  private int line = 1;

  private PsqlScript(String file, String text) {
    this.file = file;
    this.text = text;
  }

  public static List<Piece> split(String file, String text) {
    String clean = text.replaceAll("\r\n?", "\n").replaceAll("(?m)^\uFEFF", "");
    PsqlScript script = new PsqlScript(file, clean);
    for (int at = 0; at < clean.length(); ) {
      at = script.readFrom(at);
    }
    script.endStatement();
    return script.pieces;
  }

  /** Lexes a line at a time, since an apostrophe in a backslash command opens no string. */
  private int readFrom(int start) {
    for (int end = lineEnd(start); ; end = lineEnd(end + (end - start))) {
      for (Token token : Lexer.tokens(text.substring(start, end), true)) {
        int at = start + token.start();
        if (token.text().equals("\\")) {
          COMMAND.matcher(text.substring(at, lineEnd(at))).results().forEach(this::command);
          line++;
          sql.append('\n');
          return lineEnd(at);
        }
        if (token.kind() == Token.Kind.INVALID && token.text().length() > 1) {
          if (at > start) {
            return at;
          }
          if (end == text.length()) {
            throw refusal("a quote or comment is never closed");
          }
          break;
        }
        take(token);
        if (at + token.text().length() == end) {
          return end;
        }
      }
    }
  }

  private int lineEnd(int from) {
    int newline = text.indexOf('\n', from);
    return newline < 0 ? text.length() : newline + 1;
  }

  private void take(Token token) {
    Matcher note = NOTE.matcher(token.text());
    String variable = afterColon ? variable(token.text()) : null;
    if (note.matches() && note.group(1).equalsIgnoreCase("name")) {
      name = note.group(2).strip();
    } else if (note.matches()) {
      valueLists.add(Values.parse(note.group(2), this::refusal));
    } else if (token.text().equals(";")) {
      endStatement();
    } else if (variable != null) {
      sql.replace(sql.length() - 1, sql.length(), variable);
    } else {
      // Text pasted from a web page has no-break spaces, which the server takes for letters.
      String piece =
          token.kind() == Token.Kind.WORD ? token.text().replaceAll("\\h", " ") : token.text();
      sql.append(piece);
      firstLine =
          firstLine == 0 && token.kind().significant() && !piece.isBlank() ? line : firstLine;
    }
    afterColon = token.text().equals(":");
    line += (int) token.text().chars().filter(c -> c == '\n').count();
    if (sql.length() > MOST_BYTES) {
      throw refusal("the statement is too long");
    }
  }

  /** What {@code :name}, {@code :'name'} or {@code :"name"} stands for. */
  private @Nullable String variable(String reference) {
    String quote = reference.substring(0, 1);
    if (!quote.equals("'") && !quote.equals("\"")) {
      return variables.get(reference);
    }
    String value = variables.get(reference.substring(1, reference.length() - 1));
    return value == null ? null : quote + value.replace(quote, quote + quote) + quote;
  }

  private void command(MatchResult command) {
    String verb = command.group(1);
    List<String> arguments =
        ARGUMENT.matcher(command.group(2)).results().map(r -> Values.unquoted(r.group())).toList();
    if (UNSUPPORTED.contains(verb)) {
      throw refusal("psql's \\" + verb + " is not supported; give the queries themselves");
    } else if (SENDING.contains(verb)) {
      endStatement();
    } else if (verb.equals("bind")) {
      valueLists.add(Values.untyped(arguments));
    } else if (verb.equals("set") && !arguments.isEmpty()) {
      variables.put(arguments.get(0), String.join("", arguments.subList(1, arguments.size())));
    }
  }

  private void endStatement() {
    if (firstLine > 0) {
      pieces.add(new Piece(firstLine, name, sql.toString().strip(), List.copyOf(valueLists)));
      valueLists.clear();
      name = "";
    }
    sql.setLength(0);
    firstLine = 0;
  }

  private InputRefused refusal(String why) {
    return new InputRefused(file + ":" + line + ": " + why);
  }
}
