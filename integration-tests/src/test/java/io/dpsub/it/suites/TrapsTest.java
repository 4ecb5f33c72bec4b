package io.dpsub.it.suites;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Types, syntax and names that are too rare for the fuzzer to write. */
class TrapsTest {
  @AutoClose private final TestDatabase database = TestServer.shared().createDatabase();
  @AutoClose private Connection plain;
  @AutoClose private Connection dpsub;
  @AutoClose private Rereading rereading;

  @TestFactory
  Stream<DynamicTest> everyFormGivesTheNativeAnswer() throws IOException, SQLException {
    database.execute(Resources.text("/traps/schema.sql"));
    plain = database.connect();
    rereading = new Rereading(database);
    dpsub = database.connectDpsub("dpsub.mode=always");
    return EveryForm.queriesOf(Resources.text("/traps/queries.sql"))
        .map(
            query ->
                dynamicTest(
                    query.sql(),
                    () -> {
                      assertThat(query.on(plain).error()).isEmpty();
                      new EveryForm(plain, dpsub).assertSameAnswer(query);
                      rereading.assertNoDisagreement(query);
                    }));
  }
}
