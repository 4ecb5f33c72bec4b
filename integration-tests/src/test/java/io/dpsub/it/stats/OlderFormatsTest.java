package io.dpsub.it.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.stats.Catalog;
import io.dpsub.stats.CatalogUnavailableException;
import io.dpsub.stats.ConnectionSource;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Table;
import io.dpsub.stats.Witness;
import io.dpsub.stats.collect.StatisticsCollector;
import io.dpsub.stats.read.RoutineName;
import io.dpsub.stats.store.Snapshot;
import io.dpsub.stats.store.StateDirectory;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * The files in {@code format-1} and {@code format-2} are what releases 0.1.0 and 0.2.0 wrote for
 * {@link #SCHEMA}.
 */
@ExtendWith(QuietLog.class)
class OlderFormatsTest extends StatisticsFixture {
  private static final DatabaseIdentity WRITER =
      new DatabaseIdentity("localhost:5418", "stored_shop", "postgres");
  private static final String SCHEMA =
      ITEMS
          + """
          CREATE TABLE notes (item int); CREATE VIEW red AS SELECT id FROM items WHERE colour = 'red';
          CREATE FUNCTION twice(int) RETURNS int LANGUAGE sql IMMUTABLE STRICT RETURN 2 * $1""";

  @BeforeEach
  void install() throws IOException {
    for (String name : List.of("statistics.zip", "samples.bin")) {
      try (InputStream in = getClass().getResourceAsStream("format-1/" + name)) {
        StateDirectory.write(
            StateDirectory.folder(database.stateDir(), WRITER).resolve(name), in::transferTo);
      }
    }
  }

  @Test
  void opensWhole() throws IOException {
    try (Snapshot snapshot = Snapshot.open(database.stateDir(), WRITER)) {
      Table items = snapshot.table(new RelationName("public", "items")).orElseThrow();
      assertThat(items.rows()).isEqualTo(1000);
      assertThat(statistics(items, "colour").orElseThrow().commonValues())
          .containsExactly("blue", "red");
      assertThat(snapshot.table(new RelationName("public", "red")).orElseThrow().viewDefinition())
          .contains("public.items");
      RoutineName twice = RoutineName.function("twice");
      assertThat(snapshot.routines(Set.of(twice)).get(twice).orElseThrow().strict()).isTrue();
    }
    assertThat(open(REFUSING).samples().rowCount()).isEqualTo(1000);
  }

  @Test
  void withoutAServerNothingUnknownPassesForSafe() {
    Catalog catalog = catalog(open(REFUSING));
    Table notes = table(catalog, "notes");
    assertThat(notes.partial()).isTrue();
    assertThat(notes.foreign()).isEqualTo(Table.Foreign.OTHER);
    assertThat(notes.insertable()).isFalse();
    assertThat(notes.witnesses()).containsExactly(Witness.MISSING);
    assertThat(notes.rowSecurity()).isTrue();
    assertThat(table(catalog, "items").keys()).isEmpty();
    assertThat(catalog.functions(Set.of("unnest")).get("unnest").returnsSet()).isTrue();
    assertThat(catalog.operators(Set.of("=")).get("=").strict()).isTrue();
    List<Runnable> unwitnessed =
        List.of(
            () -> table(catalog, "red"),
            () -> catalog.functions(Set.of("twice")),
            () -> catalog.types(Set.of("int")));
    unwitnessed.forEach(
        lookup -> assertThatThrownBy(lookup::run).isInstanceOf(CatalogUnavailableException.class));
  }

  @Test
  void theServerFillsTheGaps() throws SQLException {
    database.execute(SCHEMA);
    StatisticsCollector collector = open(source(database));
    Table items = table(catalog(collector), "items");
    assertThat(items.partial()).isFalse();
    assertThat(items.keys()).hasSize(1);
    assertThat(collector.samples().of(items)).isNotNull();
    assertThat(catalog(collector).functions(Set.of("twice")).get("twice").witnesses()).isNotEmpty();
  }

  @Test
  void theSecondFormatOpensWholeAndConfirmsNothing() throws IOException {
    try (InputStream in = getClass().getResourceAsStream("format-2/statistics.zip")) {
      StateDirectory.write(Snapshot.file(database.stateDir(), WRITER), in::transferTo);
    }
    try (Snapshot snapshot = Snapshot.open(database.stateDir(), WRITER)) {
      Table items = snapshot.table(new RelationName("public", "items")).orElseThrow();
      assertThat(statistics(items, "colour").orElseThrow().commonValues())
          .containsExactly("blue", "red");
      assertThat(items.keys()).hasSize(1);
      assertThat(items.witnesses()).containsExactly(Witness.MISSING);
      assertThat(items.hazards().onInsert()).isEqualTo(Table.OnInsert.USERS_CODE);
      assertThat(snapshot.table(new RelationName("public", "red")).orElseThrow().viewDefinition())
          .contains("public.items");
      RoutineName twice = RoutineName.function("twice");
      assertThat(snapshot.routines(Set.of(twice)).get(twice).orElseThrow().strict()).isTrue();
    }
  }

  private StatisticsCollector open(ConnectionSource source) {
    return StatisticsCollector.open(WRITER, source, database.stateDir());
  }
}
