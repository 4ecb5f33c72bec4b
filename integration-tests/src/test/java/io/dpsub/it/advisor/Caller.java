package io.dpsub.it.advisor;

import io.dpsub.advisor.Advice;
import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.Execution;
import io.dpsub.advisor.RunCounts;
import io.dpsub.advisor.store.PlanStore;
import io.dpsub.config.Options;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.ConnectionSource;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.SessionContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Stands in for the JDBC layer: it takes advice over a real catalog, and makes the times up. */
final class Caller implements AutoCloseable {
  static final long NATIVE_NANOS = 100_000_000;
  static final long REWRITE_NANOS = 10_000_000;

  final Options options;
  final Advisor advisor;
  final PlanStore store;
  SessionContext session = SessionContext.LOGIN;
  boolean streamed;
  boolean limitsRows;
  int prepareThreshold;

  private final RunCounts runs = new RunCounts();

  Caller(TestDatabase database, Path stateDir, String mode) {
    options = Options.of(Map.of("dpsub.mode", mode, "dpsub.stateDir", stateDir.toString()));
    DatabaseIdentity identity = DatabaseIdentity.of(database.url(), new Properties());
    advisor =
        Advisor.open(identity, ConnectionSource.of(database.url(), new Properties()), options);
    store = PlanStore.of(stateDir, identity);
  }

  Execution execution(String sql, @Nullable Object... values) {
    return new Execution(
        StatementText.of(sql, values.length > 0, true),
        Arrays.asList(values),
        session,
        streamed,
        limitsRows,
        Duration.ZERO,
        prepareThreshold,
        false,
        runs);
  }

  Advice advise(String sql, @Nullable Object... values) {
    return advisor.advise(execution(sql, values), options);
  }

  /** Reports that every rewrite is ten times as fast, and lets the background catch up. */
  Advice run(String sql, @Nullable Object... values) throws InterruptedException {
    Advice advice = advise(sql, values);
    if (advice instanceof Advice.Watched run) {
      run.completed(advice instanceof Advice.Rewrite ? REWRITE_NANOS : NATIVE_NANOS);
    }
    catchUp();
    return advice;
  }

  /** Runs until learning is over, and returns the last advice. */
  Advice learn(String sql, @Nullable Object... values) throws InterruptedException {
    for (int i = 0; i < 40; i++) {
      run(sql, values);
    }
    Advice advice = run(sql, values);
    return isWinner(advice) ? advice : run(sql, values);
  }

  static void catchUp() throws InterruptedException {
    if (!Advisor.awaitBackgroundWork(Duration.ofMinutes(1))) {
      throw new AssertionError("the background work did not end");
    }
  }

  static boolean isWinner(Advice advice) {
    return advice instanceof Advice.Rewrite rewrite && rewrite.deadlineMillis() == 0;
  }

  @Override
  public void close() {
    advisor.close();
  }
}
