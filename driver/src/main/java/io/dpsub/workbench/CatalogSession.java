package io.dpsub.workbench;

import io.dpsub.stats.RelationName;
import io.dpsub.stats.SessionContext;
import io.dpsub.stats.Table;
import io.dpsub.stats.read.CatalogTransaction;
import io.dpsub.stats.read.ListedTable;
import io.dpsub.stats.read.TableReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A command's connection to the catalog, which sees it just as the driver's pool does. */
public record CatalogSession(Connection connection, @Nullable String role)
    implements AutoCloseable {
  private static final Duration QUERY_TIMEOUT = Duration.ofMinutes(2);
  private static final int ATTEMPTS = 3;

  /** A read inside a catalog transaction. */
  @FunctionalInterface
  interface Read<T> {
    T from(CatalogTransaction transaction) throws SQLException;
  }

  public static CatalogSession open(TargetDatabase database) throws SQLException {
    Connection connection = database.source().open();
    // ANALYZE takes as long as it takes.
    connection.setNetworkTimeout(Runnable::run, 0);
    return new CatalogSession(connection, null);
  }

  /** Tries again if a lock was taken during the read; the next attempt steps around it. */
  <T> T read(Read<T> read) throws SQLException {
    for (int attempt = 1; ; attempt++) {
      try (CatalogTransaction transaction =
          CatalogTransaction.begin(connection, role, QUERY_TIMEOUT)) {
        return read.from(transaction);
      } catch (SQLException e) {
        if (attempt == ATTEMPTS || !CatalogTransaction.isLockTimeout(e)) {
          throw e;
        }
      }
    }
  }

  /** The tables of this name in any schema, or all for null. */
  public List<ListedTable> list(@Nullable String name) throws SQLException {
    return read(transaction -> ListedTable.list(transaction, name));
  }

  /** The schemas in which a session looks a name up. */
  public List<String> schemas(SessionContext context) throws SQLException {
    return read(CatalogTransaction::login).schemas(context);
  }

  /** As {@link TableReader#read}: a table that is locked is left out. */
  public Map<RelationName, Optional<Table>> tables(List<RelationName> names) throws SQLException {
    return read(transaction -> TableReader.read(transaction, names));
  }

  /**
   * What some of these tables have: "no" statistics, or "stale" ones. One that is locked is left
   * out.
   */
  public Map<RelationName, String> poorStatistics(List<RelationName> names) throws SQLException {
    Map<RelationName, Optional<Table>> tables = tables(names);
    Map<RelationName, String> poor = new HashMap<>();
    for (ListedTable listed : list(null)) {
      tables
          .getOrDefault(listed.name(), Optional.empty())
          .map(listed::health)
          .map(Map.of(ListedTable.Health.MISSING, "no", ListedTable.Health.STALE, "stale")::get)
          .ifPresent(word -> poor.put(listed.name(), word));
    }
    return poor;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
