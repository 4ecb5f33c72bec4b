package io.dpsub.optimizer;

import io.dpsub.rewrite.Setting;
import io.dpsub.sql.bind.CatalogFacts;
import io.dpsub.sql.facts.Effects;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Table;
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
   * A rule, a trigger or a policy could see the order of the rows, or run queries under the pin.
   */
  static void requirePlainTarget(RelationName name, Catalog catalog) {
    Table target = catalog.tables(Set.of(name)).get(name);
    if (target == null) {
      throw new Refusal(Reason.UNKNOWN_RELATION, name.toString());
    }
    if (!target.insertable() || target.rowSecurity()) {
      throw new Refusal(Reason.NOT_A_PLAIN_TARGET, name.toString());
    }
  }

  static void require(Understanding understood, int minTables) {
    if (understood.tables() < minTables) {
      throw new Refusal(Reason.TOO_FEW_TABLES);
    }
  }
}
