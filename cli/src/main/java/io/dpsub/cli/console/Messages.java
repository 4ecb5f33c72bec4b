package io.dpsub.cli.console;

import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.regex.Pattern;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Turns failures into single lines that hold no password. */
public final class Messages {
  private static final Pattern PASSWORD_PROPERTY = Pattern.compile("(?i)(password=)[^&\\s']*");
  private static final Pattern PASSWORD_BEFORE_HOST = Pattern.compile("(://?[^:/@\\s]*:)\\S*@");
  private static final Pattern BREAKS = Pattern.compile("[\\s\\p{Cc}]+");

  /** The messages of these errors quote no value: lost connections, rights, room and locks. */
  private static final Pattern WITHOUT_VALUES = Pattern.compile("(08|25|53|55|57)...|42501");

  private Messages() {}

  /** Why a trial failed, in words that hold no value from the workload or from a row. */
  public static String ofTrial(SQLException e) {
    String state = e.getSQLState();
    // A timeout of the role's is the only one that the server reports.
    if ("57014".equals(state)) {
      return "the role's timeout is too short to build it";
    }
    return state == null || WITHOUT_VALUES.matcher(state).matches()
        ? of(e)
        : "the server raised SQLSTATE " + state;
  }

  public static String of(Throwable failure) {
    String line = BREAKS.matcher(cause(failure)).replaceAll(" ").strip();
    line = PASSWORD_PROPERTY.matcher(line).replaceAll("$1***");
    return PASSWORD_BEFORE_HOST.matcher(line).replaceAll("$1***@");
  }

  private static String cause(Throwable failure) {
    if (failure instanceof UncheckedIOException unchecked) {
      return cause(Objects.requireNonNull(unchecked.getCause()));
    }
    if (failure instanceof NoSuchFileException missing) {
      return missing.getFile() + ": no such file or folder";
    }
    if (failure instanceof AccessDeniedException denied) {
      return denied.getFile() + ": permission denied";
    }
    if (failure instanceof PSQLException sql) {
      ServerErrorMessage server = sql.getServerErrorMessage();
      if (server != null && server.getMessage() != null) {
        return server.getMessage();
      }
    }
    return Objects.requireNonNullElse(failure.getMessage(), failure.toString());
  }
}
