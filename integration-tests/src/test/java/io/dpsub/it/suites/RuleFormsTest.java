package io.dpsub.it.suites;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.outcome.Outcome;
import io.dpsub.it.outcome.RunnableForm;
import io.dpsub.it.outcome.SentQuery;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the forms of rules owe to the original besides its rows. */
class RuleFormsTest {
  @AutoClose private final TestDatabase database = TestServer.shared().createDatabase();
  @AutoClose private Connection plain;
  @AutoClose private Connection dpsub;

  @BeforeEach
  void createTables() throws SQLException {
    database.execute(
        "CREATE TABLE bill (id int, due numeric(12, 2), late int); CREATE TABLE fee (bill int, amount int)");
    plain = database.connect();
    dpsub = database.connectDpsub("dpsub.mode=always");
  }

  private List<RunnableForm> ruled(String sql) throws SQLException {
    List<RunnableForm> forms =
        RunnableForm.listed(dpsub, SentQuery.plain(sql)).stream()
            .filter(form -> !form.rules().isEmpty())
            .toList();
    assertThat(forms).isNotEmpty();
    return forms;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM bill WHERE id NOT IN (SELECT bill FROM fee WHERE late = 1)",
        "SELECT id % 2 AS half, count(*) FROM bill JOIN fee ON bill = id GROUP BY half",
        "SELECT * FROM bill JOIN fee ON bill = id WHERE due = 1 OR amount = 1",
        "SELECT 1 FROM bill b WHERE id NOT IN (SELECT bill FROM fee WHERE b IS NOT NULL)"
      })
  void aFormFailsOnceANewColumnWouldChangeWhatTheOriginalMeans(String sql) throws SQLException {
    List<RunnableForm> forms = ruled(sql);
    assertThat(forms).allSatisfy(form -> assertThat(form.on(plain).error()).isEmpty());
    database.execute("ALTER TABLE fee ADD late int, ADD half int, ADD b int");
    assertThat(forms).extracting(form -> form.on(plain)).allMatch(Outcome::failed);
  }

  @Test
  void aNewTableHasTheOriginalsModifiers() throws SQLException {
    String sql =
        "CREATE TABLE owed AS SELECT due, (SELECT sum(amount)::numeric(12, 2) FROM fee WHERE bill = id GROUP BY bill) FROM bill WHERE late = 1 OR id IN (SELECT bill FROM fee)";
    for (RunnableForm form : ruled(sql)) {
      database.execute(form.query().sql());
      Outcome types =
          SentQuery.plain(
                  "SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 'owed'::regclass AND attnum > 0")
              .on(plain);
      assertThat(types.rows()).as("%s", form).containsExactly("numeric(12,2)", "numeric(12,2)");
      database.execute("DROP TABLE owed");
    }
  }
}
