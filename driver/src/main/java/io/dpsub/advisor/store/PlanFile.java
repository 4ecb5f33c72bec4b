package io.dpsub.advisor.store;

import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The content of a file of format 2.
 *
 * <p>The statement's file of format 1 is never changed by us, but older drivers and commands go on
 * writing it. Each of its entries is taken over once, so that their later decisions arrive and ours
 * are not undone by their earlier ones.
 *
 * @param taken names the entries of format 1 that have been taken over
 * @param forgotten whether the file only says that those entries no longer count
 */
record PlanFile(StoredStatement statement, Set<String> taken, boolean forgotten) {
  static PlanFile of(StoredStatement statement) {
    return new PlanFile(statement, Set.of(), false);
  }

  static PlanFile importing(StoredStatement old) {
    return new PlanFile(old, entries(old), false);
  }

  PlanFile withoutTried() {
    List<StoredVerdict> winners =
        statement.verdicts().stream().map(StoredVerdict::withoutTried).toList();
    return new PlanFile(statement.replacing(winners).noting(Notes.NONE), taken, forgotten);
  }

  Optional<StoredStatement> visible() {
    return forgotten ? Optional.empty() : Optional.of(statement);
  }

  /** Takes over what is new in the file of format 1. */
  PlanFile takingOver(StoredStatement old) {
    StoredStatement merged = statement;
    for (Recipe recipe : old.rejected()) {
      merged = taken.contains(entry(recipe)) ? merged : merged.reject(recipe);
    }
    for (StoredVerdict verdict : old.verdicts()) {
      merged = taken.contains(entry(verdict)) ? merged : takeOver(merged, verdict);
    }
    if (merged.equals(statement)) {
      return new PlanFile(statement, entries(old), forgotten);
    }
    // Not random, so that every reader of the two files finds the same revision.
    int revision =
        taken.contains(revisionEntry(old))
            ? statement.revision()
            : 31 * statement.revision() + old.revision();
    return new PlanFile(merged.withRevision(revision), entries(old), false);
  }

  /** Whether a command has edited it since the import, which without this file would be undone. */
  boolean overrules(StoredStatement old) {
    return forgotten || statement.revision() != old.revision();
  }

  /** A pin always counts. An older driver's measurement never replaces one of ours. */
  private static StoredStatement takeOver(StoredStatement ours, StoredVerdict verdict) {
    if (verdict.origin() == VerdictOrigin.PINNED) {
      return ours.pin(verdict, verdict.winner());
    }
    boolean measured = ours.verdict(verdict.use()).filter(own -> !own.imported()).isPresent();
    return measured || ours.isRejected(verdict.winner()) ? ours : ours.with(List.of(verdict));
  }

  private static Set<String> entries(StoredStatement old) {
    Set<String> entries = new HashSet<>(List.of(revisionEntry(old)));
    old.verdicts().forEach(verdict -> entries.add(entry(verdict)));
    old.rejected().forEach(recipe -> entries.add(entry(recipe)));
    return entries;
  }

  private static String revisionEntry(StoredStatement old) {
    return "revision " + old.revision();
  }

  private static String entry(Recipe rejected) {
    return "rejected " + rejected.name();
  }

  /** Without the times, and the setting guessed from them: they change while nothing is decided. */
  private static String entry(StoredVerdict verdict) {
    return String.join(
        " ",
        Long.toHexString(verdict.use().sizeClass()),
        verdict.use().prepared() ? "prepared" : "plain",
        verdict.origin().name(),
        verdict.winner().without(Setting.NO_MERGE_JOINS).name());
  }
}
