package io.dpsub.advisor.store;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The plans of a connection's login in a table. Every call asks the server. */
public final class TableStore implements PlanStore {
  private static final int ATTEMPTS = 50;
  private static final long LONGEST_PAUSE_NANOS = 10_000_000;
  private static final String LOCK_NOT_AVAILABLE = "55P03";

  /** Trying again cannot store this change, though others may well be stored. */
  static final class Unstorable extends IOException {
    private static final long serialVersionUID = 1;

    Unstorable(String message) {
      super(message);
    }
  }

  private interface Work<T> {
    T run() throws SQLException, IOException;
  }

  private final PlanRows rows;

  /** The connection is in autocommit mode, and stays the caller's to close. */
  public TableStore(SharedTable table, Connection connection) {
    rows = new PlanRows(table, connection);
  }

  @Override
  public String place() {
    return rows.table().place();
  }

  @Override
  public Optional<StoredStatement> read(StatementId id) throws IOException {
    return PlanRow.statement(id.toString(), rowsOf(id)::get);
  }

  @Override
  public List<StoredStatement> list() throws IOException {
    Map<String, PlanRow> byId = byId(all());
    return byId.keySet().stream()
        .map(PlanRow::statementOf)
        .distinct()
        .sorted()
        .flatMap(name -> PlanRow.statement(name, byId::get).stream())
        .toList();
  }

  @Override
  public List<String> damage(String idStart) throws IOException {
    List<String> lines = new ArrayList<>();
    for (PlanRow row : all()) {
      int damaged =
          row.id().startsWith(idStart) ? row.read(PlanFormat::damagedEntries).orElse(-1) : 0;
      if (damaged != 0) {
        lines.add(
            damaged < 0
                ? "the row " + row.id() + ": damaged, or of a newer version"
                : "damaged entries in the row of " + row.id() + ": " + damaged);
      }
    }
    return lines;
  }

  /** A writer that finds the row changed since it read it starts again, so none is overwritten. */
  @Override
  public Optional<StoredStatement> update(StatementId id, Change change) throws IOException {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Map<String, PlanRow> byId = rowsOf(id);
      PlanRow row = byId.get(PlanRow.idOf(id.toString()));
      if (row != null && row.format() > FORMAT) {
        throw new Unstorable("the row of " + id + " was written by a newer version of dpsub");
      }
      StoredStatement before = PlanRow.statement(id.toString(), byId::get).orElse(null);
      StoredStatement after = change.apply(before);
      PlanFile forgotten = byId.containsKey(id.toString()) ? PlanFile.forgetting(id) : null;
      PlanFile content = after == null ? forgotten : PlanFile.of(after);
      if (Objects.equals(before, after) || asking(() -> write(row, content, forgotten != null))) {
        return Optional.ofNullable(after);
      }
      LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(LONGEST_PAUSE_NANOS));
    }
    throw new IOException("the row of " + id + " keeps changing, or a policy forbids the write");
  }

  @Override
  public void checkWritable() throws IOException {
    check(asking(rows::access), true);
  }

  /** Says what is wrong in the words of whoever can put it right. */
  void check(PlanRows.Access access, boolean toWrite) throws IOException {
    String grants = "; 'dpsub plans init' prints the grants";
    switch (access) {
      case MISSING ->
          throw new IOException(place() + " does not exist; 'dpsub plans init' creates it");
      case DENIED -> throw new IOException("this login may not read " + place() + grants);
      case READ_ONLY -> {
        if (toWrite) {
          throw new IOException(
              place() + " is read-only here: a standby, a read-only login, or no grant to write");
        }
      }
      case WRITABLE -> {}
    }
  }

  IOException explain(SQLException e) {
    return LOCK_NOT_AVAILABLE.equals(e.getSQLState())
        ? new IOException(place() + " is locked", e)
        : new IOException(
            "cannot use "
                + place()
                + ": "
                + String.valueOf(e.getMessage()).lines().findFirst().orElse(""),
            e);
  }

  private List<PlanRow> all() throws IOException {
    check(asking(rows::access), false);
    return asking(() -> rows.read(rows.versions().keySet()));
  }

  private Map<String, PlanRow> rowsOf(StatementId id) throws IOException {
    return byId(asking(() -> rows.read(PlanRow.idsOf(id.toString()))));
  }

  private static Map<String, PlanRow> byId(List<PlanRow> rows) {
    return rows.stream().collect(Collectors.toMap(PlanRow::id, row -> row));
  }

  /** A row that hides an older one is never trimmed, or what it undid would be back. */
  private boolean write(@Nullable PlanRow row, @Nullable PlanFile content, boolean hidesOlder)
      throws SQLException, IOException {
    if (content == null) {
      return row == null || rows.delete(row);
    }
    String name = content.statement().id().toString();
    String id = PlanRow.idOf(name);
    String text =
        PlanFormat.writeWithinLimit(content)
            .orElseThrow(() -> new Unstorable("the plans of " + name + " are too large to store"));
    boolean decided = hidesOlder || content.statement().hasDecisions();
    boolean written =
        row == null ? rows.insert(id, text, decided) : rows.replace(row, text, decided);
    if (written && (row == null || text.length() > row.text().length())) {
      rows.trim(id);
    }
    return written;
  }

  private <T> T asking(Work<T> work) throws IOException {
    try {
      return work.run();
    } catch (SQLException e) {
      throw explain(e);
    }
  }
}
