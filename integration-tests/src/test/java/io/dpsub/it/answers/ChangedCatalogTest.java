package io.dpsub.it.answers;

import java.sql.Connection;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What another connection adds to the catalog stops a rewrite in its very next run. */
class ChangedCatalogTest extends BesidePgjdbc {
  private static final String QUERY =
      "SELECT count(*), (SELECT count(*) FROM app.notice)"
          + JOINS
          + "WHERE upper(l.id::varchar) <> '' AND l.id::date_like > 0";

  @BeforeEach
  void createNotice() throws Exception {
    database.execute(
        """
        CREATE SCHEMA app; CREATE SCHEMA early; CREATE TABLE app.notice AS SELECT 1 AS id;
        CREATE DOMAIN date_like AS int; CREATE TABLE app.secret (); ALTER TABLE app.secret ENABLE ROW LEVEL SECURITY;
        CREATE FUNCTION differ(text, varchar) RETURNS bool LANGUAGE sql RETURN random() < 2;
        CREATE FUNCTION spelled(int) RETURNS varchar LANGUAGE sql RETURN 'x'""");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE FUNCTION upper(varchar) RETURNS text LANGUAGE sql RETURN random()::text",
        "CREATE OPERATOR <> (LEFTARG = text, RIGHTARG = varchar, FUNCTION = differ)",
        "CREATE CAST (int AS varchar) WITH FUNCTION spelled",
        "ALTER TABLE stock ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON stock USING (random() < 2)",
        "CREATE VIEW early.stock AS SELECT * FROM public.stock WHERE random() < 2",
        "ALTER TABLE app.notice RENAME TO old; CREATE VIEW app.notice AS SELECT random()"
      })
  void theOriginalAnswers(String change) throws Exception {
    connect("always", "currentSchema=early,public");
    learn(QUERY);

    database.execute(change);

    assertOriginalAnswers(QUERY);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE FUNCTION upper(varchar) RETURNS text LANGUAGE sql RETURN random()::text",
        "CREATE OPERATOR <> (LEFTARG = text, RIGHTARG = varchar, FUNCTION = differ)",
        "CREATE CAST (int AS varchar) WITH FUNCTION spelled",
        "ALTER DOMAIN date_like ADD CHECK (random() < 2)"
      })
  void alsoUnderAnOlderSnapshot(String change) throws Exception {
    connect("always");
    learn(QUERY);
    beginRepeatableRead();

    database.execute(change);

    assertOriginalAnswers(QUERY);
  }

  @Test
  void alsoAfterAPolicyWasAddedUnderAnOlderSnapshot() throws Exception {
    String sql = "SELECT count(*), (SELECT count(*) FROM app.secret)" + JOINS;
    connect("always");
    learn(sql);
    beginRepeatableRead();

    database.execute("CREATE POLICY p ON app.secret USING (random() < 2)");

    assertOriginalAnswers(sql);
  }

  @Test
  void anOlderSnapshotIsServedWhileNothingChanges() throws Exception {
    connect("always");
    beginRepeatableRead();

    learn(QUERY);
  }

  private void beginRepeatableRead() throws Exception {
    for (Connection connection : new Connection[] {plain, dpsub}) {
      connection.setAutoCommit(false);
      connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    }
    agreed("SELECT 1");
  }
}
