package io.dpsub.optimizer;

import io.dpsub.sql.bind.CatalogFacts;
import io.dpsub.sql.facts.RowOrder;
import io.dpsub.sql.facts.Ties;
import io.dpsub.stats.Routine;
import io.dpsub.stats.Sharding;
import io.dpsub.stats.Table;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What holds for a statement in every form, through its views, policies and functions too.
 *
 * @param writes whether it is INSERT ... SELECT or CREATE TABLE AS
 * @param harmlessCancel whether it reaches no foreign table, and nothing that can swallow a cancel
 *     or see a deadline
 * @param measurable whether it reaches nothing that can swallow a cancel, and no foreign table of
 *     another wrapper than postgres_fdw, whose queries may be billed
 * @param seesSettings whether a user's function could show the pin, or a worker of Citus its own
 *     settings, which only a comparison tells
 * @param sums whether it adds values up, so that the last digits of a float depend on the plan
 * @param picksAmongTies a construct whose choice among tied rows or equal values is the plan's;
 *     null if SQL determines the answer
 */
public record Traits(
    boolean writes,
    boolean harmlessCancel,
    boolean measurable,
    boolean seesSettings,
    boolean sums,
    @Nullable String picksAmongTies) {

  static Traits of(Understanding understood, boolean writes, Ties ties) {
    CatalogFacts catalog = understood.catalog();
    boolean swallows = catalog.routines().values().stream().anyMatch(Routine::maySwallowCancel);
    Set<Table.Foreign> wrappers =
        catalog.tables().stream().map(Table::foreign).collect(Collectors.toSet());
    boolean measurable = !swallows && !wrappers.contains(Table.Foreign.OTHER);
    boolean seesSettings =
        catalog.routines().values().stream().anyMatch(Routine::readsSettings)
            || Sharding.isAmong(catalog.tables());
    return new Traits(
        writes,
        measurable && !seesSettings && !wrappers.contains(Table.Foreign.POSTGRES_FDW),
        measurable,
        seesSettings,
        RowOrder.sums(catalog),
        ties.picker());
  }

  /** Whether a plan may serve only once it has given the original's answer. */
  public boolean needsEqualAnswer() {
    return writes || seesSettings || picksAmongTies != null;
  }
}
