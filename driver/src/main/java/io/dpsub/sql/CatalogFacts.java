package io.dpsub.sql;

import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Routine;
import io.dpsub.stats.Table;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The catalog's entries for the names in one statement and in the views and policies it reaches.
 */
final class CatalogFacts {
  private final Catalog catalog;
  private final Map<RelationName, Table> tables = new HashMap<>();
  private final Map<String, Routine> functions = new HashMap<>();
  private final Map<String, Routine> operators = new HashMap<>();

  CatalogFacts(Catalog catalog) {
    this.catalog = catalog;
  }

  /** Reads what a text names, and refuses it if a new order could change its answer. */
  void admit(Mentions mentions) {
    Set<RelationName> names = new HashSet<>(mentions.relations.keySet());
    names.removeIf(name -> name.schema() == null && mentions.ctes.contains(name.name()));
    Set<String> calls = new HashSet<>(mentions.functions);
    calls.addAll(mentions.fields);
    tables.putAll(catalog.tables(names));
    functions.putAll(catalog.functions(calls));
    operators.putAll(catalog.operators(mentions.operators));
    mentions.fields.stream()
        .filter(functions::containsKey)
        .forEach(name -> requirePure(functions, name));
    mentions.functions.forEach(name -> requirePure(functions, name));
    mentions.operators.forEach(name -> requirePure(operators, name));
    RowOrder.requireHidden(mentions, this::isAggregate);
  }

  Table table(RelationName name) {
    Table table =
        tables.computeIfAbsent(name, missing -> catalog.tables(Set.of(missing)).get(missing));
    if (table == null) {
      throw new Refusal(Reason.UNKNOWN_RELATION, name.toString());
    }
    return table;
  }

  boolean isAggregate(String function) {
    Routine routine = functions.get(function);
    return routine != null && routine.aggregate();
  }

  boolean isStrictFunction(String function) {
    Routine routine = functions.get(function);
    return routine != null && routine.builtIn() && routine.strict() && !routine.aggregate();
  }

  boolean isStrictOperator(String symbol) {
    Routine routine = operators.get(symbol);
    return routine != null && routine.strict();
  }

  private static void requirePure(Map<String, Routine> routines, String name) {
    Routine routine = routines.get(name);
    if (routine == null) {
      throw new Refusal(Reason.NOT_UNDERSTOOD, name + " is not in the catalog");
    }
    if (routine.mayBeVolatile()) {
      throw new Refusal(Reason.VOLATILE_FUNCTION, name);
    }
    if (routine.mayReadTables()) {
      throw new Refusal(Reason.FUNCTION_READS_TABLES, name);
    }
  }
}
