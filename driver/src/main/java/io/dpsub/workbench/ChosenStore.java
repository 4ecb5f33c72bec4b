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
import org.jspecify.annotations.Nullable;

/**
 * The store that {@code dpsub.store} names. A table gets a connection for each call, since one that
 * idled through a long tuning might be gone when its result is to be stored.
 */
public final class ChosenStore implements PlanStore {
  private interface Call<T> {
    T on(PlanStore store) throws IOException;
  }

  private final Supplier<Connection> connections;
  private final PlanStore folder;
  private final @Nullable SharedTable table;

  public ChosenStore(TargetDatabase database, Supplier<Connection> connections) {
    RelationName name = database.options().planTable();
    this.connections = connections;
    folder = FolderStore.of(database.options().stateDir(), database.identity());
    table = name == null ? null : new SharedTable(name);
  }

  @Override
  public String place() {
    return table == null ? folder.place() : table.place();
  }

  @Override
  public Optional<StoredStatement> read(StatementId id) throws IOException {
    return reached(store -> store.read(id));
  }

  @Override
  public List<StoredStatement> list() throws IOException {
    return reached(PlanStore::list);
  }

  @Override
  public List<String> damage(String idStart) throws IOException {
    return reached(store -> store.damage(idStart));
  }

  @Override
  public Optional<StoredStatement> update(StatementId id, Change change) throws IOException {
    return reached(store -> store.update(id, change));
  }

  @Override
  public void checkWritable() throws IOException {
    reached(
        store -> {
          store.checkWritable();
          return true;
        });
  }

  private <T> T reached(Call<T> call) throws IOException {
    if (table == null) {
      return call.on(folder);
    }
    try (Connection connection = connections.get()) {
      return call.on(new TableStore(table, connection));
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
