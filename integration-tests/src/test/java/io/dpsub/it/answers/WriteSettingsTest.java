package io.dpsub.it.answers;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.outcome.DriverCounts;
import io.dpsub.it.outcome.Outcome;
import java.sql.Statement;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Code that a write's target runs never sees a planner setting of ours. */
class WriteSettingsTest extends BesidePgjdbc {
  private static final String WRITE = "INSERT INTO target (id) SELECT l.id" + JOINS;

  /** It counts the calls that are made under the setting which keeps an order. */
  @BeforeEach
  void createSpy() throws Exception {
    database.execute(
        """
        CREATE SEQUENCE pinned; SELECT nextval('pinned');
        CREATE FUNCTION spy(int) RETURNS int LANGUAGE plpgsql IMMUTABLE AS $$BEGIN
          IF current_setting('join_collapse_limit') = '1' THEN PERFORM nextval('public.pinned'); END IF;
          RETURN $1;
        END$$;
        CREATE DOMAIN spied AS int CHECK (spy(VALUE) > 0);
        ALTER DATABASE %s SET join_collapse_limit = 2"""
            .formatted(database.name()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(id int CHECK (spy(id) > 0))",
        "(id int, n text DEFAULT spy(length(now()::text)))",
        "(id spied)",
        "(id int, n spied[] DEFAULT ARRAY[length(now()::text)])",
        "(id int, n int GENERATED ALWAYS AS (spy(id)) STORED)",
        "(id int); CREATE INDEX ON target (spy(id))",
        "(id int); CREATE INDEX ON target (id) WHERE spy(id) > 0",
        "(id int) PARTITION BY RANGE (spy(id)); CREATE TABLE part PARTITION OF target DEFAULT",
        "(id int) PARTITION BY RANGE (id); CREATE TABLE part PARTITION OF target (CHECK (spy(id) > 0)) DEFAULT"
      })
  void usersCodeRunsUnderTheSessionsSettings(String definition) throws Exception {
    database.execute("CREATE TABLE target " + definition);
    connect("always");

    write();

    assertNoPinnedCall();
  }

  @Test
  void anotherConnectionAddsACheckToATargetWithAForeignKey() throws Exception {
    database.execute(
        "CREATE TABLE target (id int REFERENCES stock CHECK (id > 0), n serial, at date DEFAULT now())");
    connect("always");
    assertThat(write().rewritten()).isEqualTo(1);

    database.execute("ALTER TABLE target ADD CHECK (spy(id) > 0)");
    write();

    assertNoPinnedCall();
  }

  @Test
  void anEventTriggerRunsUnderTheSessionsSettings() throws Exception {
    connect("always");
    DriverCounts before = DriverCounts.now();
    try (Statement statement = dpsub.createStatement()) {
      statement.execute("CREATE TABLE unwatched AS SELECT l.id" + JOINS);
      assertThat(before.since().fallbacks()).isZero();
      assertThat(before.since().rewritten()).isEqualTo(1);
      database.execute(
          """
          CREATE FUNCTION watch() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN PERFORM spy(1); END';
          CREATE EVENT TRIGGER watch ON ddl_command_end EXECUTE FUNCTION watch()""");

      statement.execute("CREATE TABLE watched AS SELECT l.id" + JOINS);
    }

    assertNoPinnedCall();
  }

  private DriverCounts write() throws Exception {
    DriverCounts before = DriverCounts.now();
    try (Statement statement = dpsub.createStatement()) {
      assertThat(statement.executeUpdate(WRITE)).isEqualTo(200);
    }
    return before.since();
  }

  private void assertNoPinnedCall() {
    assertThat(Outcome.of(plain, "SELECT last_value FROM pinned").rows()).containsExactly("1");
  }
}
