package io.dpsub.optimizer;

import io.dpsub.sql.text.Names;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Routine;
import io.dpsub.stats.Table;
import io.dpsub.stats.TableProjection;
import io.dpsub.stats.Witness;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Keeps the witnesses of all that was looked up for one statement, so that no finding can rest on a
 * fact which the precondition leaves out.
 */
final class RecordingCatalog implements Catalog {
  private final Catalog catalog;
  private final Set<Witness> witnesses = new HashSet<>();
  private final SortedMap<String, String> relations = new TreeMap<>();

  RecordingCatalog(Catalog catalog) {
    this.catalog = catalog;
  }

  Set<Witness> witnesses() {
    return Set.copyOf(witnesses);
  }

  /** The number of the table that each name found, as it was written. */
  SortedMap<String, String> relations() {
    return relations;
  }

  @Override
  public Map<RelationName, Table> tables(Set<RelationName> names) {
    Map<RelationName, Table> found = catalog.tables(names);
    found.forEach(
        (name, table) -> {
          witnesses.addAll(table.witnesses());
          for (Witness witness : table.witnesses()) {
            if (witness.kind() == Witness.Kind.TABLE) {
              relations.put(Names.quote(name), witness.key());
              // A projection follows the full name, which another table may take.
              for (TableProjection each : table.projections()) {
                relations.put(Names.quote(each.definition().source()), witness.key());
              }
            }
          }
        });
    return found;
  }

  @Override
  public Map<String, Routine> functions(Set<String> names) {
    return recorded(catalog.functions(names));
  }

  @Override
  public Map<String, Routine> operators(Set<String> symbols) {
    return recorded(catalog.operators(symbols));
  }

  @Override
  public Map<String, Routine> types(Set<String> names) {
    Map<String, Routine> types = new HashMap<>(recorded(catalog.everyType(names)));
    types.values().removeIf(Routine::builtIn);
    return types;
  }

  private Map<String, Routine> recorded(Map<String, Routine> routines) {
    routines.values().forEach(routine -> witnesses.addAll(routine.witnesses()));
    return routines;
  }
}
