package io.dpsub.it.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.it.server.TestRole;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.CatalogUnavailableException;
import io.dpsub.stats.SessionContext;
import io.dpsub.stats.Table;
import io.dpsub.stats.collect.StatisticsCollector;
import io.dpsub.stats.sample.Samples;
import io.dpsub.stats.store.Snapshot;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The driver starts from what {@code dpsub warm} stored, and never depends on it. */
@ExtendWith(QuietLog.class)
class SnapshotTest extends StatisticsFixture {
  private final Path file = Snapshot.file(database.stateDir(), identity(database));

  @BeforeEach
  void warm() throws SQLException {
    database.execute(
        ITEMS
            + """
            CREATE SCHEMA "../odd"; CREATE VIEW "../odd".items AS TABLE public.items;
            CREATE DOMAIN positive AS int CHECK (VALUE > 0);
            CREATE FUNCTION "a/b"(positive) RETURNS int LANGUAGE sql IMMUTABLE RETURN 1;
            CREATE INDEX ON items (colour)""");
    assertThat(run(database, "warm").exitCode()).isZero();
  }

  @Test
  void servesWhatTheServerWouldWithoutAConnection() throws IOException {
    Function<Catalog, List<Object>> everything =
        catalog ->
            List.of(
                table(catalog, "items"),
                find(catalog, "../odd", "items").orElseThrow(),
                find(catalog, null, "absent"),
                catalog.functions(Set.of("random", "sum", "a/b", "absent")),
                catalog.types(Set.of("positive", "int", "absent")),
                catalog.operators(Set.of("=", "||")));
    List<Object> stored = everything.apply(offline());
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    Files.delete(file);
    StatisticsCollector.shutDownAll();
    assertThat(stored).isEqualTo(everything.apply(catalog(collector(database))));
  }

  @Test
  void refreshesBehindAnOldSnapshot() throws Exception {
    database.execute("ALTER TABLE items ADD weight int");
    StatisticsCollector collector = collector(database);
    long generation = collector.generation();
    Catalog catalog = collector.catalog(SessionContext.LOGIN, Duration.ZERO);
    assertThat(table(catalog, "items").column("weight")).isNull();
    eventually(() -> collector.generation() != generation);
    assertThat(table(catalog, "items").column("weight")).isNotNull();
  }

  @Test
  void isNotUsedAgainOnceInvalidated() throws SQLException {
    database.execute("ALTER TABLE items ADD weight int");
    StatisticsCollector collector = collector(database);
    collector.invalidate();
    assertThat(table(catalog(collector), "items").column("weight")).isNotNull();
  }

  @Test
  void aPartialWarmKeepsTheRestAndNeverResolvesPastAGap() throws SQLException {
    database.execute("CREATE SCHEMA tenant; CREATE TABLE tenant.items (); CREATE TABLE added ()");
    assertThat(run(database, "warm", "--table", "ADD*").out()).startsWith("Collected 1 table ");
    assertThat(table(offline(), "added").name()).isEqualTo("added");
    assertThat(table(offline(), "items").rows()).isEqualTo(1000);
    Catalog tenant =
        collector(database, REFUSING)
            .catalog(new SessionContext("tenant, public", null), Duration.ZERO);
    assertThatThrownBy(() -> table(tenant, "items"))
        .isInstanceOf(CatalogUnavailableException.class);
  }

  @Test
  void isNotServedToAnotherRole() throws IOException {
    TestRole role = database.createRole();
    Catalog bySetRole = collector(database).catalog(new SessionContext(null, role.name()), PATIENT);
    assertThat(table(bySetRole, "items").analyzed()).isFalse();
    Path misplaced = Snapshot.file(role.stateDir(), identity(role));
    Files.createDirectories(misplaced.getParent());
    Files.copy(file, misplaced);
    assertThat(table(catalog(collector(role)), "items").analyzed()).isFalse();
  }

  @Test
  void aDamagedFileIsIgnoredAndReplaced() throws IOException {
    Table sound = table(offline(), "items");
    byte[] bytes = Files.readAllBytes(file);
    List<byte[]> damaged =
        new ArrayList<>(
            List.of(
                new byte[0],
                Arrays.copyOf(bytes, bytes.length / 2),
                edited("manifest.json", json -> json.replace("\"format\":3", "\"format\":4")),
                edited("manifest.json", json -> "null"),
                edited("tables/public/items.json", json -> "{}"),
                edited("tables/public/items.json", json -> "[".repeat(100_000))));
    for (byte[] content : damaged) {
      Files.write(file, content);
      assertThatThrownBy(() -> table(offline(), "items"))
          .isInstanceOf(CatalogUnavailableException.class);
      StatisticsCollector.shutDownAll();
      assertThat(table(catalog(collector(database)), "items")).isEqualTo(sound);
    }
    assertThat(run(database, "warm").exitCode()).isZero();
    assertThat(table(offline(), "items")).isEqualTo(sound);
  }

  @Test
  void aStateDirectoryThatIsAFileFailsOnlyTheCommand() throws IOException {
    Path folder = Objects.requireNonNull(file.getParent());
    Files.delete(file);
    Files.delete(folder);
    Files.writeString(folder, "in the way");
    assertThat(table(catalog(collector(database)), "items").rows()).isEqualTo(1000);
    Run warm = run(database, "warm");
    assertThat(warm.exitCode()).isEqualTo(1);
    assertThat(warm.err()).hasLineCount(1).contains("cannot write", folder.toString());
    assertThat(folder).hasContent("in the way");
  }

  @Test
  void samplesAreServedOnceStoredAndOnlyToTheLoginRole() throws IOException {
    StatisticsCollector collector = collector(database);
    assertThat(collector.samples()).isSameAs(Samples.NONE);
    long generation = collector.generation();
    Path queries =
        Files.writeString(
            database.stateDir().resolve("queries.sql"),
            """
            SELECT a.id FROM items a, items b, items c
            WHERE a.id = b.id AND b.id = c.id AND c.colour = 'red';
            DELETE FROM items""");
    assertThat(run(database, "warm", "--sample", queries.toString()).out())
        .contains("Sampled 1,000 rows of 1 table", "queries#2: not a query");
    collector.refresh().join();
    assertThat(collector.generation()).isNotEqualTo(generation);
    assertThat(collector.samples(SessionContext.LOGIN).rowCount()).isEqualTo(1000);
    assertThat(collector.samples(new SessionContext(null, "other"))).isSameAs(Samples.NONE);

    Files.writeString(file.resolveSibling("samples.bin"), "damaged");
    assertThat(collector(database).samples()).isSameAs(Samples.NONE);
  }

  @Test
  void aNewJvmRemovesWhatAKilledOneLeft() throws Exception {
    Path draft = Files.createFile(file.resolveSibling(".42.tmp"));
    Files.setLastModifiedTime(draft, FileTime.fromMillis(0));
    offline();
    eventually(() -> Files.notExists(draft));
  }

  /** A new JVM's view, with no server and no time to wait. */
  private Catalog offline() {
    StatisticsCollector.shutDownAll();
    return collector(database, REFUSING).catalog(SessionContext.LOGIN, Duration.ZERO);
  }

  private byte[] edited(String entry, UnaryOperator<String> edit) throws IOException {
    Path copy = Files.copy(file, file.resolveSibling("copy.zip"));
    try (FileSystem zip = FileSystems.newFileSystem(copy)) {
      Files.writeString(zip.getPath(entry), edit.apply(Files.readString(zip.getPath(entry))));
    }
    byte[] bytes = Files.readAllBytes(copy);
    Files.delete(copy);
    return bytes;
  }
}
