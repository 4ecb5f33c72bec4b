package io.dpsub.it.advisor;

import static io.dpsub.it.advisor.Pairs.COUNT;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.LastRun;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.VerdictOrigin;
import io.dpsub.it.plans.PlansRun;
import io.dpsub.it.server.TestRole;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** JVMs with empty disks share one table, under a login that has only the printed grants. */
class FleetTest extends WithPairs {
  private static final String URL = "DPSUB_TEST_URL";
  private static final String RAN = "ran ";

  @TempDir Path disks;
  private final List<Jvm> jvms = new ArrayList<>();
  private TestRole login;

  /** An application: it runs the query until its input ends, and prints the plan of each run. */
  public static void main(String[] arguments) throws Exception {
    Thread parentWatch = new Thread(FleetTest::exitWithParent);
    parentWatch.setDaemon(true);
    parentWatch.start();
    try (Connection connection = DriverManager.getConnection(System.getenv(URL));
        Statement statement = connection.createStatement()) {
      for (int run = 0; ; run++) {
        int limit = 100 + run % 5;
        if (!column(statement.executeQuery(COUNT + limit)).equals(List.of(limit - 1))) {
          throw new AssertionError("another answer");
        }
        System.out.println(RAN + statement.unwrap(LastRun.class).recipe().name());
        // Three that never rest would make the server count as busy.
        Thread.sleep(150);
      }
    }
  }

  private static void exitWithParent() {
    try {
      System.in.read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    System.exit(0);
  }

  @AfterEach
  void stop() {
    jvms.forEach(jvm -> jvm.process().destroyForcibly());
  }

  @Test
  @Timeout(280)
  void threeShareATableWhileOneIsKilledAndAPlanIsPinned() throws Exception {
    login = database.createRole();
    database.execute("GRANT SELECT ON item, pair TO " + login.name());
    PlansRun.onTable(database).admit(login);
    PlansRun table = PlansRun.onTable(login);
    Jvm killed = start();
    List<Jvm> survivors = List.of(start(), start());

    for (Jvm jvm : jvms) {
      await(() -> !jvm.plan().isEmpty() && !jvm.plan().equals("native"));
    }
    await(() -> table.open().list().stream().anyMatch(StoredStatement::hasWinner));
    String id = table.open().list().get(0).id().toString();
    // Until it is pinned, any of them may replace the winner.
    table.plans("pin", id);
    String winner = table.open().list().get(0).pinned().orElseThrow().winner().name();

    killed.process().destroyForcibly();
    for (String pin : List.of("native", winner)) {
      table.plans("pin", id, pin);
      for (Jvm jvm : survivors) {
        await(() -> jvm.plan().equals(pin));
      }
    }

    // The original would now take minutes, so a first run must gain however slow the machine.
    database.execute(Pairs.ENDLESS);
    Jvm replacement = start();
    await(() -> !replacement.plan().isEmpty());
    assertThat(replacement.lines()).first().isEqualTo(RAN + winner);
    assertThat(table.open().list().get(0).verdicts())
        .allMatch(v -> v.origin() == VerdictOrigin.PINNED && v.winner().name().equals(winner));
    for (Jvm jvm : survivors) {
      assertThat(jvm.plan()).isEqualTo(winner);
      assertThat(jvm.lines()).allMatch(line -> line.startsWith(RAN));
    }
    try (Stream<Path> files = Files.walk(disks)) {
      assertThat(files).noneMatch(file -> file.toString().contains("plans"));
    }
  }

  private record Jvm(Process process, List<String> lines) {
    /** That of its latest run; empty before the first. */
    String plan() {
      assertThat(process.isAlive()).as("%s", lines).isTrue();
      return lines.isEmpty() ? "" : lines.get(lines.size() - 1).replace(RAN, "");
    }
  }

  private Jvm start() throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx128m",
                "-cp",
                System.getProperty("java.class.path"),
                FleetTest.class.getName())
            .redirectErrorStream(true);
    builder
        .environment()
        .put(URL, login.dpsubUrl("dpsub.stateDir=" + disks.resolve("disk" + jvms.size())));
    builder.environment().put("DPSUB_STORE", PlansRun.TABLE);
    Jvm jvm = new Jvm(builder.start(), new CopyOnWriteArrayList<>());
    jvms.add(jvm);
    background.execute(() -> jvm.process().inputReader().lines().forEach(jvm.lines()::add));
    return jvm;
  }
}
