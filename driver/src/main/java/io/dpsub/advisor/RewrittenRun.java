package io.dpsub.advisor;

import io.dpsub.monitor.Faults;
import io.dpsub.monitor.Monitor;
import io.dpsub.optimizer.PinnedOrder;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.RewrittenSql;
import org.jspecify.annotations.Nullable;

/**
 * A run of a rewrite. If it raises an error, the original shows whether the rewrite is to blame.
 */
final class RewrittenRun extends WatchedRun implements Advice.Rewrite {
  final Rewriting rewriting;
  private final Database database;
  private final OrderableStatement statement;
  private final int deadlineMillis;

  RewrittenRun(
      Database database,
      OrderableStatement statement,
      Rewriting rewriting,
      int deadlineMillis,
      Report report,
      boolean prepareAtOnce) {
    super(report, prepareAtOnce);
    this.database = database;
    this.statement = statement;
    this.rewriting = rewriting;
    this.deadlineMillis = deadlineMillis;
  }

  @Override
  public RewrittenSql sql() {
    return rewriting.sql();
  }

  @Override
  public @Nullable PinnedOrder order() {
    return rewriting.order();
  }

  @Override
  public int deadlineMillis() {
    return deadlineMillis;
  }

  @Override
  public void completed(long nanos) {
    Monitor.global().countAnswered();
    super.completed(nanos);
    tell(() -> database.succeeded(statement, rewriting.plan()));
  }

  @Override
  public Advice overran(long nanos) {
    Monitor.global().countOverrun();
    Monitor.global().addTimeSaved(-nanos);
    return Faults.orElse(Advisor.AFTER_A_FAULT, () -> report.overran(nanos));
  }

  @Override
  public Advice failed(@Nullable String sqlState) {
    Monitor.global().countFallback();
    tell(report::failed);
    Report verdict =
        new Report() {
          @Override
          public void completed(long nanos) {
            database.blame(statement, rewriting.plan(), sqlState);
          }
        };
    return new OriginalRun(Reason.RETIRED_AFTER_ERROR, verdict, false);
  }
}
