package io.dpsub.jdbc.session;

/** What a statement gives to a setting. */
sealed interface SettingValue {
  record Text(String text) implements SettingValue {}

  /** A marker's value; the index counts from 0. */
  record Parameter(int index) implements SettingValue {}

  enum Special implements SettingValue {
    /** What RESET gives. */
    DEFAULT,
    /** Only the server can tell. */
    UNKNOWN
  }
}
