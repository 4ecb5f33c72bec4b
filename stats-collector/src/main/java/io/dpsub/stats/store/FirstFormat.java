package io.dpsub.stats.store;

import io.dpsub.sql.text.Keywords;
import io.dpsub.stats.Column;
import io.dpsub.stats.Index;
import io.dpsub.stats.Routine;
import io.dpsub.stats.Table;
import io.dpsub.stats.read.RoutineName;
import java.util.List;
import java.util.Set;

/** Gives the facts that a snapshot of format 1 lacks their most careful value. */
final class FirstFormat {
  /** Common built-in types. Any other name could be a domain's. */
  private static final Set<String> WITHOUT_COLLATION =
      Keywords.words(
          """
          bigint bool boolean bytea date dec decimal double float float4 float8 inet int int2 int4 int8
          integer interval json jsonb money numeric oid real smallint time timestamp timestamptz timetz
          uuid""");

  private static final Set<String> WITH_COLLATION =
      Keywords.words("bpchar char character name text varchar");

  private FirstFormat() {}

  static Table table(Table old) {
    // No foreign table has a unique index, and nor has a table with a foreign child.
    boolean local = old.indexes().stream().anyMatch(Index::unique);
    return new Table(
        old.schema(),
        old.name(),
        old.rows(),
        old.pages(),
        old.analyzed(),
        old.columns().stream().map(FirstFormat::column).toList(),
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
        /* partial= */ true);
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
        /* witnesses= */ List.of(),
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
