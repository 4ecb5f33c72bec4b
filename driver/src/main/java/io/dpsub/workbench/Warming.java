package io.dpsub.workbench;

import io.dpsub.sql.text.Names;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Routine;
import io.dpsub.stats.Table;
import io.dpsub.stats.read.CatalogTransaction;
import io.dpsub.stats.read.ListedTable;
import io.dpsub.stats.read.ListedTable.Health;
import io.dpsub.stats.read.Login;
import io.dpsub.stats.read.RoutineName;
import io.dpsub.stats.read.RoutineReader;
import io.dpsub.stats.store.Snapshot;
import io.dpsub.stats.store.SnapshotWriter;
import io.dpsub.stats.store.StateDirectory;
import io.dpsub.workbench.tables.TablePatterns;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Reads the chosen tables into a snapshot, a batch at a time, and notes what is amiss. */
public final class Warming {
  private static final int BATCH = 250;

  private final CatalogSession session;
  private final List<ListedTable> all;
  private final List<ListedTable> chosen;
  private final Interruption interruption;
  private final boolean analyze;
  private final Function<SQLException, String> message;
  private final Findings findings = new Findings();
  private int collected;

  /**
   * The names of the tables that need attention.
   *
   * @param notAnalyzed why ANALYZE did not help, by table
   */
  public record Findings(
      List<String> missing,
      List<String> stale,
      List<String> hidden,
      List<String> locked,
      List<String> analyzed,
      Map<String, String> notAnalyzed) {
    Findings() {
      this(
          new ArrayList<>(),
          new ArrayList<>(),
          new ArrayList<>(),
          new ArrayList<>(),
          new ArrayList<>(),
          new LinkedHashMap<>());
    }
  }

  public Warming(
      CatalogSession session,
      TablePatterns patterns,
      Interruption interruption,
      boolean analyze,
      Function<SQLException, String> message)
      throws SQLException {
    all = session.list(null);
    chosen = patterns.of(all);
    this.message = message;
    this.session = session;
    this.interruption = interruption;
    this.analyze = analyze;
  }

  public int tableCount() {
    return chosen.size();
  }

  public Findings findings() {
    return findings;
  }

  public int collected() {
    return collected;
  }

  /**
   * Replaces the snapshot, in which the tables that are not chosen keep what they had.
   *
   * @return its file; nothing after Ctrl-C, which leaves the old one
   */
  public Optional<Path> store(TargetDatabase database, ProgressListener progress)
      throws IOException, SQLException {
    Path stateDir = database.options().stateDir();
    Path file = Snapshot.file(stateDir, database.identity());
    Login login = session.read(CatalogTransaction::login);
    Map<RoutineName, Routine> routines = session.read(RoutineReader::readAll);
    try {
      StateDirectory.write(
          file,
          out -> {
            try (var snapshot = new SnapshotWriter(out, database.identity(), login, routines)) {
              collect(chosen, snapshot, progress);
              snapshot.addRest(all.stream().map(ListedTable::name).toList(), stateDir);
            } catch (SQLException e) {
              throw new IOException(e);
            }
            if (interruption.requested()) {
              throw new InterruptedIOException();
            }
          });
      return Optional.of(file);
    } catch (IOException e) {
      if (interruption.requested()) {
        return Optional.empty();
      }
      if (e.getCause() instanceof SQLException cause) {
        throw cause;
      }
      throw e;
    }
  }

  private void collect(List<ListedTable> tables, SnapshotWriter snapshot, ProgressListener progress)
      throws IOException, SQLException {
    for (int start = 0; start < tables.size() && !interruption.requested(); start += BATCH) {
      List<ListedTable> batch = tables.subList(start, Math.min(tables.size(), start + BATCH));
      Map<RelationName, Optional<Table>> read =
          new HashMap<>(session.tables(batch.stream().map(ListedTable::name).toList()));
      List<RelationName> renewed = analyze ? analyze(batch, read, progress) : List.of();
      if (!renewed.isEmpty()) {
        read.putAll(session.tables(renewed));
      }
      for (ListedTable listed : batch) {
        Optional<Table> table = read.getOrDefault(listed.name(), Optional.empty());
        if (table.isPresent()) {
          snapshot.add(table.get());
          collected++;
          note(listed, table.get(), renewed.contains(listed.name()));
        } else if (!read.containsKey(listed.name())) {
          findings.locked().add(listed.name().toString());
        }
      }
      progress.stepTo((long) start + batch.size());
    }
  }

  private void note(ListedTable listed, Table table, boolean renewed) {
    String name = listed.name().toString();
    switch (renewed && table.analyzed() ? Health.GOOD : listed.health(table)) {
      case MISSING -> findings.missing().add(name);
      case STALE -> findings.stale().add(name);
      case HIDDEN -> findings.hidden().add(name);
      case GOOD -> {}
    }
  }

  /** Analyzes those that need it, and returns the ones for which that worked. */
  private List<RelationName> analyze(
      List<ListedTable> batch, Map<RelationName, Optional<Table>> read, ProgressListener progress)
      throws SQLException {
    List<RelationName> renewed = new ArrayList<>();
    for (ListedTable listed : batch) {
      RelationName name = listed.name();
      Health health =
          read.getOrDefault(name, Optional.empty()).map(listed::health).orElse(Health.GOOD);
      if (health == Health.MISSING || health == Health.STALE) {
        progress.working(name.toString());
        Optional<String> refusal = analyze(name);
        if (refusal.isPresent()) {
          findings.notAnalyzed().put(name.toString(), refusal.get());
        } else {
          findings.analyzed().add(name.toString());
          renewed.add(name);
        }
      }
      progress.step();
    }
    return renewed;
  }

  /** The server only warns when it skips a table, as it does for a role that does not own it. */
  private Optional<String> analyze(RelationName name) throws SQLException {
    session.connection().setAutoCommit(false);
    try (Statement statement = session.connection().createStatement()) {
      interruption.watch(statement);
      statement.setEscapeProcessing(false);
      statement.execute("SET LOCAL lock_timeout = '5s'; SET LOCAL client_min_messages = warning");
      statement.execute("ANALYZE " + Names.quote(name));
      return Optional.ofNullable(statement.getWarnings()).map(SQLWarning::getMessage);
    } catch (SQLException e) {
      if (interruption.requested() || session.connection().isClosed()) {
        throw e;
      }
      session.connection().rollback();
      return Optional.of(message.apply(e));
    } finally {
      if (!session.connection().isClosed()) {
        session.connection().setAutoCommit(true);
      }
    }
  }
}
