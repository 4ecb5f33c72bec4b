package io.dpsub.stats.collect;

import java.sql.SQLException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why the pool has no connection to give, or wants one back. */
public enum Unavailable {
  CLOSED("08D01", "The application has no connection open"),
  RESERVED("08D02", "A connection is reserved already"),
  SHARED_SOURCE("08D03", "The data source hands out a connection that the application is using"),
  LEADS_ELSEWHERE("08D04", "The data source gave a connection to another database or role"),
  WANTED("08D05", "The application needs the connections of its pool"),
  DDL("08D06", "DDL is about to run"),
  /** The server's own code. */
  NO_SLOT("53300", "The server allows no further connection");

  private final String sqlState;
  private final String message;

  Unavailable(String sqlState, String message) {
    this.sqlState = sqlState;
    this.message = message;
  }

  public SQLException exception() {
    return new SQLException(message, sqlState);
  }

  /** Null for any other failure. */
  public static @Nullable Unavailable of(SQLException failure) {
    return Stream.of(values())
        .filter(each -> each.sqlState.equals(failure.getSQLState()))
        .findFirst()
        .orElse(null);
  }
}
