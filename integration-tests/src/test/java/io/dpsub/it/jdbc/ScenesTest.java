package io.dpsub.it.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScenesTest {
  private static final Map<String, Differential.Scene> SCENES =
      new TreeMap<>(
          Map.of(
              "execute forms", Scenes::executeForms,
              "batches and calls", Scenes::batchesAndCalls,
              "metadata", Scenes::metadata,
              "cursors", Scenes::cursors,
              "closeOnCompletion", Scenes::closeOnCompletion,
              "writes", Scenes::writes,
              "rows read at once", Scenes::rowsReadAtOnce,
              "warnings", Scenes::warnings,
              "transactions", Scenes::transactions,
              "COPY and LISTEN", Scenes::copyAndListen));

  @AutoClose private static TestDatabase database;
  private static Differential differential;

  @BeforeAll
  static void create() throws SQLException {
    database = Shop.create(TestServer.shared());
    differential = new Differential(database);
  }

  static Stream<Arguments> scenes() {
    return SCENES.keySet().stream()
        .flatMap(
            name ->
                Differential.driverSettings().stream()
                    .map(settings -> Arguments.of(name, settings)));
  }

  @ParameterizedTest
  @MethodSource("scenes")
  void looksLikePgjdbc(String scene, String settings) throws Exception {
    assertThat(differential.assertSame("always", settings, SCENES.get(scene)).rewrites())
        .isPositive();
  }

  @ParameterizedTest
  @MethodSource("io.dpsub.it.jdbc.Differential#driverSettings")
  void anErrorOfTheRewriteStaysUnseen(String settings) throws Exception {
    assertThat(differential.assertSame("always", settings, Scenes::fallback).fallbacks())
        .isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"prepareThreshold=5", "autosave=always", "preferQueryMode=simple"})
  void learningBetweenPendingWritesLosesNone(String settings) throws Exception {
    String sql =
        Shop.slowJoin("r.id = ? AND p.id > " + "0 + ".repeat(settings.length()) + "0") + " LIMIT 3";
    Differential.Activity activity =
        differential.assertSame(
            "auto",
            settings,
            (connection, seen) -> {
              connection.setAutoCommit(false);
              for (int run = 0; run < 40; run++) {
                try (PreparedStatement join = connection.prepareStatement(sql);
                    Statement write = connection.createStatement()) {
                  write.execute("INSERT INTO note (body) VALUES ('run " + run + "')");
                  join.setInt(1, run % 20 + 1);
                  seen.see("rows", join::executeQuery);
                  seen.state(join);
                  seen.awaitPlans(connection);
                }
              }
              seen.session(connection);
              connection.commit();
            });
    assertThat(activity.trials()).isPositive();
  }

  @ParameterizedTest
  @ValueSource(strings = {"prepareThreshold=1", "prepareThreshold=1&autosave=conservative"})
  void aChangedResultTypeIsHealed(String settings) throws Exception {
    Differential.Activity activity =
        differential.assertSame(
            "always",
            settings,
            (connection, seen) -> {
              connection.setAutoCommit(!settings.contains("autosave"));
              PreparedStatement join = Scenes.prepare(connection);
              for (String type : List.of("varchar(30)", "text")) {
                seen.see("before", join::executeQuery);
                seen.see("prepared", join::executeQuery);
                seen.act("commit", connection::commit);
                database.execute("ALTER TABLE region ALTER name TYPE " + type);
                seen.see("after", join::executeQuery);
              }
            });
    assertThat(activity.rewrites()).isEqualTo(6);
    // The precondition notices each changed column. The runs in between are answered by a form.
    assertThat(activity.fallbacks()).isBetween(2L, 3L);
  }
}
