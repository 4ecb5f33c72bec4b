package io.dpsub.workbench.projection;

import io.dpsub.optimizer.Optimizable;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.rules.UseProjection;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.ProjectionDefinition;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Routine;
import io.dpsub.stats.Table;
import io.dpsub.stats.TableProjection;
import io.dpsub.stats.Witness;
import io.dpsub.workbench.Workbench;
import io.dpsub.workbench.trial.TemporaryCopies;
import io.dpsub.workbench.trial.TrialSession;
import io.dpsub.workbench.trial.Variant;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A projection that does not exist, and the temporary table and view that stand in for it. */
public record TrialProjection(WantedGroups wanted, ProjectionQuery query, double rows) {
  private record Size(double bytes) {}

  /** The same definition always gets the same name. */
  public String name() {
    String table =
        wanted
            .table()
            .name()
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "_")
            .replaceFirst("^[^a-z]*(.{0,30}).*", "$1")
            .replaceFirst("_$", "");
    return (table.isEmpty() ? "p" : table) + query.definition().version().substring("is".length());
  }

  /** The first plans with a projection that the driver would try. */
  public static List<Variant> plans(
      Variant original, Workbench bench, List<TrialProjection> projections) {
    WorkloadQuery query = original.query();
    if (!(bench.read(query.text(), among(bench.catalog(), projections))
        instanceof Optimizable read)) {
      return List.of();
    }
    List<Recipe> recipes =
        read.propose(bench.inputs(query)).stream()
            .filter(recipe -> UseProjection.isIn(recipe.steps()))
            .toList();
    return recipes.stream()
        .filter(recipe -> recipe.steps().equals(recipes.get(0).steps()))
        .flatMap(
            recipe ->
                read
                    .unguarded(recipe, query.values())
                    .map(sql -> original.with(query.rewritten(sql)).with(recipe.serverSettings()))
                    .stream())
        .toList();
  }

  /** The catalog as it would be with these. */
  private static Catalog among(Catalog real, Collection<TrialProjection> trials) {
    return new Catalog() {
      @Override
      public Map<RelationName, Table> tables(Set<RelationName> names) {
        Map<RelationName, Table> tables = new HashMap<>(real.tables(names));
        tables.replaceAll(
            (name, table) ->
                table.withProjections(
                    trials.stream()
                        .filter(
                            each ->
                                each.wanted
                                    .table()
                                    .equals(new RelationName(table.schema(), table.name())))
                        .map(
                            each ->
                                new TableProjection(
                                    each.name(),
                                    each.query.definition(),
                                    each.rows,
                                    Witness.MISSING,
                                    true,
                                    false))
                        .toList()));
        return tables;
      }

      @Override
      public Map<String, Routine> functions(Set<String> names) {
        return real.functions(names);
      }

      @Override
      public Map<String, Routine> operators(Set<String> symbols) {
        return real.operators(symbols);
      }

      @Override
      public Map<String, Routine> types(Set<String> names) {
        return real.types(names);
      }
    };
  }

  /** Returns its size in bytes. The rows are as wide as the real ones. */
  public double build(TrialSession session) throws SQLException {
    ProjectionDefinition definition = query.definition();
    List<String> columns = new ArrayList<>();
    for (ProjectionDefinition.Key key : definition.keys()) {
      columns.add(
          key.expression()
              + (key.enumType() == null ? "" : "::text")
              + " AS key"
              + (columns.size() + 1));
    }
    columns.add("count(*) AS " + ProjectionDefinition.WEIGHT);
    for (int i = 0; i < definition.measures().size(); i++) {
      ProjectionDefinition.Measure measure = definition.measures().get(i);
      columns.add("count(" + measure.expression() + ") AS count" + (i + 1));
      if (measure.summedType() != null) {
        columns.add("sum(" + measure.expression() + ") AS sum" + (i + 1));
      }
    }
    session.change(
        "CREATE TABLE "
            + table()
            + " AS SELECT 0::bigint AS slot, 0::oid AS part, "
            + String.join(", ", columns)
            + wanted.fromAndGroupBy(),
        "ANALYZE " + table(),
        "CREATE VIEW %s WITH (security_barrier) AS SELECT true AS %s, * FROM %s"
            .formatted(TemporaryCopies.temporary(name()), definition.version(), table()));
    return session
        .query(Size.class, "SELECT pg_table_size(?::regclass) AS bytes", table())
        .get(0)
        .bytes();
  }

  String table() {
    return TemporaryCopies.temporary(name() + "__rows");
  }
}
