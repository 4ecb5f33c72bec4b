package io.dpsub.optimizer;

import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.Column;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Routine;
import io.dpsub.stats.Table;
import io.dpsub.stats.Witness;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The table that an INSERT fills. Whatever it runs for a row is planned under the recipe's
 * settings, and the session keeps those plans.
 */
record WriteTarget(Table.OnInsert runs, List<Witness> witnesses) {
  /** For a query, or a new table. */
  static final WriteTarget NONE = new WriteTarget(Table.OnInsert.NOTHING, List.of());

  /** Refuses a rule, a trigger or a policy, which could also see the order of the rows. */
  static WriteTarget of(RelationName name, Catalog catalog) {
    Table table = catalog.tables(Set.of(name)).get(name);
    if (table == null) {
      throw new Refusal(Reason.UNKNOWN_RELATION, name.toString());
    }
    if (!table.insertable() || table.rowSecurity()) {
      throw new Refusal(Reason.NOT_A_PLAIN_TARGET, name.toString());
    }
    Set<String> types = table.columns().stream().map(Column::type).collect(Collectors.toSet());
    boolean castsQuery = catalog.types(types).values().stream().anyMatch(Routine::mayReadTables);
    return new WriteTarget(
        castsQuery ? Table.OnInsert.USERS_CODE : table.hazards().onInsert(),
        table.hazards().insertWitnesses());
  }

  /** Whether the recipe's settings can hurt none of that. An order comes with a setting too. */
  boolean allows(Recipe recipe) {
    return switch (runs) {
      case NOTHING -> true;
      // It looks one key up without a join, but would be planned anew for each row.
      case FOREIGN_KEYS -> !recipe.settings().contains(Setting.CUSTOM_PLAN);
      case USERS_CODE ->
          recipe.orders().isEmpty() && Set.of(Setting.NO_JIT).containsAll(recipe.settings());
    };
  }
}
