package io.dpsub.optimizer;

import io.dpsub.rewrite.Setting;
import io.dpsub.sql.bind.CatalogFacts;
import io.dpsub.sql.facts.Effects;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.stats.Table;
import io.dpsub.stats.Witness;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a statement must be for any plan of ours to stand in for the server's own. */
final class Requirements {
  private static final Pattern CHANGED_BY_PIN =
      Pattern.compile(
          Stream.of(Setting.values())
              .flatMap(setting -> setting.assignments().keySet().stream())
              .collect(
                  Collectors.joining("|", "|statement_timeout|(dpsub|pg_plan_advice)\\..*|", "")));

  private Requirements() {}

  static void requireNoEffect(CatalogFacts catalog) {
    Effects.requireNoVolatileCall(catalog);
    Effects.requireNoQueryInCall(catalog);
    // Policies often read a setting of the application's, and that is the same under a pin.
    if (catalog.settings().stream().anyMatch(name -> CHANGED_BY_PIN.matcher(name).matches())) {
      throw new Refusal(
          Reason.SHOWS_SETTINGS,
          catalog.function("current_setting") == null ? "pg_show_all_settings" : "current_setting");
    }
  }

  /**
   * Which rows an approximate index finds depends on whether the plan uses it.
   *
   * @return the witnesses that no such index has been made
   */
  static Set<Witness> requireExactIndexes(CatalogFacts catalog) {
    Set<String> operators = new HashSet<>(catalog.routines().keySet());
    // The server inlines a user's function, whose witnesses list the operators in it.
    catalog.routines().values().stream()
        .flatMap(routine -> routine.witnesses().stream())
        .filter(witness -> witness.kind() == Witness.Kind.OPERATORS)
        .forEach(witness -> operators.add(witness.key()));
    Set<Witness> witnesses = new HashSet<>();
    for (Table table : catalog.tables()) {
      if (!Collections.disjoint(operators, table.hazards().approximateOperators())) {
        throw new Refusal(Reason.APPROXIMATE_INDEX, table.name());
      } else if (!Collections.disjoint(operators, table.hazards().indexableOperators())) {
        witnesses.addAll(table.hazards().indexWitnesses());
      }
    }
    return witnesses;
  }

  static void require(Understanding understood, int minTables) {
    if (understood.tables() < minTables) {
      throw new Refusal(Reason.TOO_FEW_TABLES);
    }
  }
}
