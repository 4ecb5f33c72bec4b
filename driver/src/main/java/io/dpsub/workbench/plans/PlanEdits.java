package io.dpsub.workbench.plans;

import io.dpsub.advisor.store.PlanStore;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.Use;
import io.dpsub.advisor.store.VerdictOrigin;
import io.dpsub.evaluate.Standing;
import io.dpsub.rewrite.Recipe;
import java.io.IOException;
import java.util.List;

/** What a person decides about a stored statement. With no plan named, its winners are meant. */
public final class PlanEdits {
  /** Carries the pin of a statement that has no verdict yet. */
  private static final StoredVerdict UNMEASURED =
      StoredVerdict.of(
          new Use(0, false, false),
          VerdictOrigin.PINNED,
          Standing.ofOriginal(0, true),
          0,
          StoredVerdict.UNKNOWN_SIZE,
          "",
          List.of());

  private PlanEdits() {}

  /** A name of format 1 stands for two recipes, of which each verdict has measured at most one. */
  public static StoredStatement pin(StoredStatement stored, List<Recipe> named) {
    StoredStatement edited = stored;
    for (StoredVerdict verdict :
        stored.verdicts().isEmpty() ? List.of(UNMEASURED) : stored.verdicts()) {
      Recipe target =
          named.isEmpty()
              ? verdict.winner()
              : verdict.recipes().filter(named::contains).findFirst().orElse(named.get(0));
      edited = edited.pin(verdict, target);
    }
    return edited;
  }

  public static StoredStatement reject(StoredStatement stored, List<Recipe> named) {
    StoredStatement edited = stored;
    for (Recipe target :
        named.isEmpty() ? stored.verdicts().stream().map(StoredVerdict::winner).toList() : named) {
      edited = target.isNative() ? edited : edited.reject(target);
    }
    return edited;
  }

  public static void replaceAll(PlanStore copy, PlanStore original) throws IOException {
    for (StoredStatement local : copy.list()) {
      copy.update(local.id(), old -> null);
    }
    for (StoredStatement shared : original.list()) {
      copy.update(shared.id(), old -> shared);
    }
  }
}
