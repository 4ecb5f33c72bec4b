package io.dpsub.stats.store;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializer;
import io.dpsub.sql.text.Keywords;
import io.dpsub.stats.Column;
import io.dpsub.stats.Index;
import io.dpsub.stats.Routine;
import io.dpsub.stats.Table;
import io.dpsub.stats.Witness;
import io.dpsub.stats.read.RoutineName;
import java.util.List;
import java.util.Set;

/**
 * Gives the facts that a snapshot of format 1 or 2 lacks their most careful value. Its witnesses
 * leave too much out, so no form that rests on one of its tables can run.
 */
final class OlderFormats {
  /** Common built-in types. Any other name could be a domain's. */
  private static final Set<String> WITHOUT_COLLATION =
      Keywords.words(
          """
          bigint bool boolean bytea date dec decimal double float float4 float8 inet int int2 int4 int8
          integer interval json jsonb money numeric oid real smallint time timestamp timestamptz timetz
          uuid""");

  private static final Set<String> WITH_COLLATION =
      Keywords.words("bpchar char character name text varchar");

  /** Reads any witness as one that never holds. */
  static final Gson GSON =
      new GsonBuilder()
          .registerTypeAdapter(
              Witness.class, (JsonDeserializer<Witness>) (json, type, context) -> Witness.MISSING)
          .create();

  static final Table.Hazards HAZARDS =
      new Table.Hazards(List.of(), List.of(), List.of(), Table.OnInsert.USERS_CODE, List.of());

  static final Routine PLAIN_TYPE =
      new Routine(true, true, false, false, false).withWitnesses(List.of(Witness.MISSING));

  private OlderFormats() {}

  /** For format 1, as is all that follows. */
  static Table table(Table old) {
    // No foreign table has a unique index, and nor has a table with a foreign child.
    boolean local = old.indexes().stream().anyMatch(Index::unique);
    return new Table(
        old.schema(),
        old.name(),
        old.rows(),
        old.pages(),
        old.analyzed(),
        old.columns().stream().map(OlderFormats::column).toList(),
        old.indexes(),
        old.foreignKeys(),
        old.columnGroups(),
        old.viewDefinition(),
        old.policies(),
        local ? Table.Foreign.NONE : Table.Foreign.OTHER,
        !local,
        /* partitionKey= */ List.of(),
        /* keys= */ List.of(),
        /* insertable= */ false,
        /* rowSecurity= */ true,
        /* witnesses= */ List.of(),
        /* partial= */ true,
        HAZARDS,
        List.of(),
        null);
  }

  static Routine routine(RoutineName name, Routine old) {
    boolean plain = old.builtIn() && (old.aggregate() || name.kind() == RoutineName.Kind.OPERATOR);
    return new Routine(
        old.builtIn(),
        old.strict(),
        old.mayBeVolatile(),
        old.mayReadTables(),
        old.aggregate(),
        /* returnsSet= */ !plain,
        /* maySwallowCancel= */ !old.builtIn(),
        /* readsSettings= */ !old.builtIn(),
        old.witnesses(),
        /* packaged= */ old.builtIn());
  }

  static boolean isBuiltInType(String name) {
    return WITHOUT_COLLATION.contains(name) || WITH_COLLATION.contains(name);
  }

  private static Column column(Column old) {
    return new Column(
        old.name(), old.type(), old.statistics(), null, !WITHOUT_COLLATION.contains(old.type()));
  }
}
