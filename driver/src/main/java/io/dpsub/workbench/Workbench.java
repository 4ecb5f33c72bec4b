package io.dpsub.workbench;

import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.Current;
import io.dpsub.advisor.statement.Execution;
import io.dpsub.config.Options;
import io.dpsub.config.PinMethod;
import io.dpsub.evaluate.Call;
import io.dpsub.evaluate.explain.Explained;
import io.dpsub.evaluate.explain.PinnedExplain;
import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.evaluate.side.SideConnection;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Optimizer;
import io.dpsub.optimizer.Reading;
import io.dpsub.pin.BoundValues;
import io.dpsub.pin.Pin;
import io.dpsub.pin.ServerSession;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.Table;
import io.dpsub.stats.collect.StatisticsCollector;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.jdbc.AutoSave;

/** A plain connection and the catalog as its session sees it, for trying plans on queries. */
public final class Workbench implements AutoCloseable {
  private final TargetDatabase database;
  private final Connection connection;
  private final ServerSession session;
  private final StatisticsCollector statistics;
  private final Options options;
  private final Interruption interruption;

  private Workbench(TargetDatabase database, Connection connection, Interruption interruption)
      throws SQLException {
    this.connection = connection;
    this.interruption = interruption;
    this.database = database;
    options = database.options();
    // pgjdbc's automatic savepoints would release those that a measurement is undone to.
    connection.unwrap(PGConnection.class).setAutosave(AutoSave.NEVER);
    session = ServerSession.read(connection);
    statistics = database.openCollector();
  }

  /** Takes the connection over, and closes it also if this fails. */
  public static Workbench on(
      TargetDatabase database, Connection connection, Interruption interruption)
      throws SQLException {
    try {
      return new Workbench(database, connection, interruption);
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  public Connection connection() {
    return connection;
  }

  public ServerSession session() {
    return session;
  }

  public PinMethod pinMethod() {
    return session.method(options.pin());
  }

  public Interruption interruption() {
    return interruption;
  }

  public Reading read(StatementText text) {
    return read(text, catalog());
  }

  public Reading read(StatementText text, Catalog catalog) {
    return Optimizer.read(text, catalog, options);
  }

  public Catalog catalog() {
    return statistics.currentCatalog(session.context(), TargetDatabase.CATALOG_WAIT);
  }

  public PlanInputs inputs(WorkloadQuery query) {
    return new PlanInputs(
        query.values(),
        options.strategy(),
        options.exhaustiveLimit(),
        options.planningBudget(),
        statistics.samples(session.context()),
        Map.of());
  }

  /**
   * Waits, within the budget, until nobody else measures in this database. Ctrl-C ends the wait, or
   * the work.
   */
  public MeasuringTransaction beginMeasuring(Collection<Table> tables, Allowance budget)
      throws SQLException {
    return begin(tables, false, budget);
  }

  /** The same, and if asked with the right to write temporary tables. */
  MeasuringTransaction begin(Collection<Table> tables, boolean writable, Allowance budget)
      throws SQLException {
    interruption.watch(() -> connection.abort(Runnable::run));
    MeasuringTransaction transaction =
        SideConnection.beginOn(connection, statistics, tables, writable, budget::lasts);
    interruption.watchFromNow(() -> transaction.stop(Reason.TURNED_OFF));
    return transaction;
  }

  /**
   * The server's plan of a query, in a read-only transaction.
   *
   * @param form null for the query as written
   * @param analyze whether to run it too
   */
  Explained explain(
      WorkloadQuery query, StatementText text, @Nullable Form form, boolean analyze, Duration cap)
      throws SQLException {
    List<Integer> markers = IntStream.range(0, query.values().size()).boxed().toList();
    RewrittenSql written = new RewrittenSql(text.original(), markers);
    Pin pin = form == null ? Pin.NONE : Pin.of(pinMethod(), form);
    RewrittenSql sql = form == null ? written : form.query();
    interruption.watch(() -> connection.unwrap(PGConnection.class).cancelQuery());
    ReadOnlyWork.begin(connection, cap);
    try {
      PinnedExplain explain =
          new PinnedExplain(connection, written, text.prepared(), BoundValues.of(query.values()));
      return analyze
          ? explain.withWorkers().analyze(pin, sql, cap.toNanos())
          : explain.plan(pin, sql, cap.toNanos());
    } finally {
      if (!connection.isClosed()) {
        connection.rollback();
      }
    }
  }

  /** Throws what the server says about a query that it cannot plan. Nothing is run. */
  void validate(WorkloadQuery query, Duration cap) throws SQLException {
    if (explain(query, query.text(), null, false, cap) instanceof Explained.Failed failed) {
      throw failed.asException();
    }
  }

  /** What an application would run now. */
  Current current(WorkloadQuery query) {
    try (Advisor advisor = Advisor.open(database.identity(), database.source(), options)) {
      Call call = Call.of(query.values(), query.text().prepared());
      return advisor.current(
          new Execution(query.text(), call, session, options), () -> Long.MAX_VALUE);
    }
  }

  /** Whether it is a join of the application's own tables that dpsub could work on. */
  public boolean isJoin(WorkloadQuery query) {
    return read(query.text()) instanceof Optimizable statement
        && !statement.traits().writes()
        && (statement.tables().size() > 1
            || statement.blocks().stream().anyMatch(block -> block.relations().size() > 1))
        && statement.tables().stream().noneMatch(Workbench::isCatalog);
  }

  private static boolean isCatalog(Table table) {
    return table.schema().equals("pg_catalog")
        || table.schema().equals("information_schema")
        || table.name().startsWith("pg_stat_statements");
  }

  @Override
  public void close() throws SQLException {
    statistics.close();
    connection.close();
  }
}
