package io.dpsub.cli.explain;

import io.dpsub.cli.console.Interruption;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.workload.ReadOnlyGuard;
import io.dpsub.cli.workload.WorkloadQuery;
import io.dpsub.config.Options;
import io.dpsub.config.PinMethod;
import io.dpsub.evaluate.explain.Explained;
import io.dpsub.evaluate.explain.PinnedExplain;
import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.evaluate.side.SideConnection;
import io.dpsub.optimizer.Form;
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
  private static final Duration CATALOG_WAIT = Duration.ofSeconds(30);

  private final Connection connection;
  private final ServerSession session;
  private final StatisticsCollector statistics;
  private final Options options;
  private final Interruption interruption;

  private Workbench(Connection connection, Server server, Interruption interruption)
      throws SQLException {
    this.connection = connection;
    this.interruption = interruption;
    options = server.options();
    // pgjdbc's automatic savepoints would release those that a measurement is undone to.
    connection.unwrap(PGConnection.class).setAutosave(AutoSave.NEVER);
    session = ServerSession.read(connection);
    statistics = StatisticsCollector.open(server.identity(), server.source(), server.stateDir());
  }

  public static Workbench open(Server server, Interruption interruption) throws SQLException {
    Connection connection = server.connect();
    try {
      return new Workbench(connection, server, interruption);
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
    return statistics.currentCatalog(session.context(), CATALOG_WAIT);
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

  /** Waits until nobody else measures in this database. Ctrl-C ends the wait, or the work. */
  public MeasuringTransaction beginMeasuring(Collection<Table> tables) throws SQLException {
    interruption.watch(() -> connection.abort(Runnable::run));
    return watched(SideConnection.beginOn(connection, statistics, tables));
  }

  /** The same, with the right to write temporary tables. */
  public MeasuringTransaction beginWritable() throws SQLException {
    interruption.watch(() -> connection.abort(Runnable::run));
    return watched(SideConnection.beginWritableOn(connection, statistics));
  }

  private MeasuringTransaction watched(MeasuringTransaction transaction) {
    interruption.watchFromNow(() -> transaction.stop(Reason.TURNED_OFF));
    return transaction;
  }

  /**
   * The server's plan of a query, in a read-only transaction.
   *
   * @param form null for the query as written
   * @param analyze whether to run it too
   */
  public Explained explain(
      WorkloadQuery query, StatementText text, @Nullable Form form, boolean analyze, Duration cap)
      throws SQLException {
    List<Integer> markers = IntStream.range(0, query.values().size()).boxed().toList();
    RewrittenSql written = new RewrittenSql(text.original(), markers);
    Pin pin = form == null ? Pin.NONE : Pin.of(pinMethod(), form);
    RewrittenSql sql = form == null ? written : form.query();
    interruption.watch(() -> connection.unwrap(PGConnection.class).cancelQuery());
    ReadOnlyGuard.begin(connection, cap);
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
  public void validate(WorkloadQuery query, Duration cap) throws SQLException {
    if (explain(query, query.text(), null, false, cap) instanceof Explained.Failed failed) {
      throw failed.asException();
    }
  }

  @Override
  public void close() throws SQLException {
    statistics.close();
    connection.close();
  }
}
