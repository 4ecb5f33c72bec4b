package io.dpsub.sql.text;

/** Why a statement is sent as it was written. */
public enum Reason {
  TURNED_OFF("rewriting is turned off"),
  NOT_A_QUERY("not a query"),
  SEVERAL_STATEMENTS("several statements in one text"),
  TOO_FEW_TABLES(
      "it reads no table, fewer than dpsub.minTables, or none that mode always can order"),
  TOO_LONG("the text is too long"),
  TOO_DEEP("the nesting is too deep"),
  TOO_MANY_TABLES("too many tables"),
  NOT_UNDERSTOOD("syntax that is not understood for certain"),
  OWN_HINTS("it has planner hints of its own"),
  MODIFIES_DATA("a data-modifying CTE"),
  SELECT_INTO("SELECT INTO"),
  LOCKING_CLAUSE("a locking clause"),
  VOLATILE_FUNCTION("a volatile function"),
  INEXACT_COLLATION("a subquery may be joined under a collation that is not deterministic"),
  FUNCTION_READS_TABLES("a function that may read tables"),
  SHOWS_ROW_ORDER("the answer shows the row order"),
  TIES_MAY_CROSS_CUT("tied rows may cross a cut, so that pages would lose or repeat them"),
  DEPENDS_ON_TIES("the answer can depend on which of several tied rows the plan picks"),
  DISTRIBUTED("on Citus only a query is rewritten, and only once it has been measured"),
  APPROXIMATE_INDEX("an index may give approximate answers"),
  NOT_A_PLAIN_TARGET(
      "it writes to a view, a foreign table, or one with rules, triggers or policies"),
  SHOWS_SETTINGS("the answer could show the settings of a rewrite"),
  UNKNOWN_RELATION("a relation that is not in the catalog"),
  UNCERTAIN_NAME("a name is unknown, or could mean something else in another order"),
  MERGED_BY_SERVER("the server can merge a view or derived table that a fixed order would freeze"),
  CATALOG_UNAVAILABLE("the catalog could not be read"),
  UPDATABLE_RESULT("an updatable result set"),
  NO_TIME_FOR_GUARD("its timeout leaves no time for both the winner and the original"),
  UNSUPPORTED_CALL("a JDBC call that is always passed through"),
  STANDBY_TRANSACTION("inside a transaction on a standby, where a savepoint can cost the session"),
  CITUS_TRANSACTION("Citus could lose the transaction if the rewrite had to be taken back"),
  SERIALIZABLE("under SERIALIZABLE a projection is not read"),
  TOO_MANY_SAVEPOINTS("the transaction has used all its savepoints for writes"),
  FAILED_TRANSACTION("the transaction has failed"),
  RETIRED_AFTER_ERROR("its rewrite raised an error"),
  FAILED_ROW_CHECK("a tie crosses its cut, or it has more rows than a rewrite may give"),
  DIFFERENT_ANSWER("a plan gave another answer on the side connection, and its like are barred"),
  ANSWER_NOT_COMPARED("its winner waits until a call with rows lets its answer be compared"),
  WINNER_HELD_BACK("its winner did badly, and waits to be measured again"),
  NOT_MEASURABLE("it reaches a foreign table or a function that must not be cancelled"),
  NOT_MEASURED_FASTER("no rewrite has been measured faster"),
  SESSION_UNKNOWN("a part of the session is unknown, so it cannot be measured elsewhere"),
  SESSION_NOT_REPEATED("the session's settings could not be repeated on the side connection"),
  TEMPORARY_TABLE("it names a temporary table, which no other connection can see"),
  NO_SIDE_CONNECTION("no side connection could be opened, or it was lost"),
  OTHER_SERVER("the side connection reached another server, database or login"),
  SHARED_CONNECTION("the data source hands out a connection that the application is using"),
  FEW_CONNECTION_SLOTS("too few connection slots are free"),
  POOL_NEEDED("the application needs the connections of its pool"),
  ANOTHER_MEASUREMENT("another measurement is under way in the database"),
  SERVER_BUSY("the server is busy"),
  BLOCKED_ANOTHER("another session waited for the measurement"),
  GAVE_WAY_TO_DDL("the measurement gave way to DDL"),
  LAST_CONNECTION_CLOSED("the application's last connection has closed"),
  STANDBY_TIME_LIMIT("a measurement on a standby reached its time limit"),
  TRANSACTION_TIME_LIMIT("a measurement came close to the session's transaction_timeout"),
  TOO_MANY_LOCKS("measuring it could take over a quarter of the server's lock table"),
  NOT_WATCHED("the measurement could not be watched"),
  INTERNAL_ERROR("a fault in dpsub");

  private final String description;

  Reason(String description) {
    this.description = description;
  }

  public String description() {
    return description;
  }
}
