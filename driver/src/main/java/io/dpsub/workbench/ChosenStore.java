package io.dpsub.workbench;

import io.dpsub.advisor.store.FolderStore;
import io.dpsub.advisor.store.PlanStore;
import io.dpsub.advisor.store.SharedTable;
import io.dpsub.advisor.store.StatementId;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.TableStore;
import io.dpsub.stats.RelationName;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The store that {@code dpsub.store} names. A table gets a connection for each call, since one that
 * idled through a long tuning might be gone when its result is to be stored.
 */
public final class ChosenStore implements PlanStore {
  private interface Call<T> {
    T on(TableStore store) throws IOException;
  }

  private final Supplier<Connection> connections;
  private final SharedTable table;

  private ChosenStore(Supplier<Connection> connections, SharedTable table) {
    this.connections = connections;
    this.table = table;
  }

  public static PlanStore of(TargetDatabase database, Supplier<Connection> connections) {
    RelationName table = database.options().planTable();
    return table == null
        ? FolderStore.of(database.options().stateDir(), database.identity())
        : new ChosenStore(connections, new SharedTable(table));
  }

  @Override
  public String place() {
    return table.place();
  }

  @Override
  public Optional<StoredStatement> read(StatementId id) throws IOException {
    return connected(store -> store.read(id));
  }

  @Override
  public List<StoredStatement> list() throws IOException {
    return connected(TableStore::list);
  }

  @Override
  public List<String> damage(String idStart) throws IOException {
    return connected(store -> store.damage(idStart));
  }

  @Override
  public Optional<StoredStatement> update(StatementId id, Change change) throws IOException {
    return connected(store -> store.update(id, change));
  }

  @Override
  public void checkWritable() throws IOException {
    connected(
        store -> {
          store.checkWritable();
          return true;
        });
  }

  private <T> T connected(Call<T> call) throws IOException {
    try (Connection connection = connections.get()) {
      return call.on(new TableStore(table, connection));
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
