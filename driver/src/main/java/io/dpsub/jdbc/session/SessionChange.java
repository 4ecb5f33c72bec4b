package io.dpsub.jdbc.session;

/** One thing that a statement does to its session. */
sealed interface SessionChange {
  /** A SET or RESET. The name is in lower case. */
  record Assignment(String name, SettingValue value, boolean local) implements SessionChange {}

  /** A call of set_config, of which each argument may be a parameter. */
  record ConfigCall(SettingValue name, SettingValue value, SettingValue local)
      implements SessionChange {}

  enum Event implements SessionChange {
    /** Ends a transaction or goes back to a savepoint, which may take settings back. */
    TRANSACTION_END,
    /** May change any setting or temporary table, which the server can be asked about. */
    UNKNOWN,
    /** Sets something whose name is hidden. The server does not list custom settings. */
    UNNAMED_SETTING,
    /** Takes every setting back to its default. */
    RESET_ALL,
    /** May change the catalog or its statistics. */
    DDL,
    /** May have to wait until others have finished reading. */
    STRONG_LOCK
  }
}
