package io.dpsub.advisor.history;

import io.dpsub.advisor.store.Barred;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.TriedRecipe;
import io.dpsub.advisor.store.Use;
import io.dpsub.advisor.store.VerdictOrigin;
import io.dpsub.evaluate.Standing;
import io.dpsub.rewrite.Recipe;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The uses of one statement, and its operator's decisions. Its statement's history guards it. */
final class UseHistories {
  private static final int MOST_USES = 64;

  /** The least recently used first. */
  private final Map<Use, UseHistory> uses = new LinkedHashMap<>(4, 0.75f, true);

  private StoredStatement stored;
  private Barred barred = Barred.NONE;

  UseHistories(StoredStatement stored) {
    this.stored = stored;
    takeUp(stored);
  }

  StoredStatement stored() {
    return stored;
  }

  Collection<UseHistory> all() {
    return uses.values();
  }

  UseHistory of(Use use) {
    UseHistory history = uses.computeIfAbsent(use, UseHistory::new);
    if (uses.size() > MOST_USES) {
      uses.remove(uses.keySet().iterator().next());
    }
    return history;
  }

  Barred barred() {
    return barred;
  }

  /** Takes the winners that this covers out of every use. */
  void bar(Barred more) {
    barred = barred.and(more);
    uses.values().forEach(use -> use.bar(barred));
  }

  boolean isPinned() {
    return stored.pinned().isPresent();
  }

  /**
   * The history that decides for a use. An operator's pin covers all uses, and one that has not
   * been measured borrows from the most similar one of its size class.
   */
  UseHistory deciding(Use use, boolean capped) {
    StoredVerdict anyPin = stored.pinned().orElse(null);
    if (anyPin != null) {
      StoredVerdict pin =
          stored
              .verdict(use, capped)
              .filter(v -> v.origin() == VerdictOrigin.PINNED)
              .orElse(anyPin);
      return uses.computeIfAbsent(pin.use(), absent -> new UseHistory(pin));
    }
    UseHistory own = of(use);
    if (own.state() instanceof UseState.Unmeasured) {
      stored
          .verdict(use, capped)
          .map(verdict -> uses.get(verdict.use()))
          .or(() -> measuredLike(use))
          .filter(lender -> lender.state().objection(false) == null)
          .ifPresent(lender -> own.borrow(lender.verdict.toStored(List.of())));
    }
    return own;
  }

  /** The most similar use of the same size class that has been measured. */
  Optional<UseHistory> measuredLike(Use use) {
    return Stream.of(
            new Use(use.sizeClass(), use.prepared(), false),
            new Use(use.sizeClass(), false, use.serial()),
            new Use(use.sizeClass(), false, false),
            new Use(use.sizeClass(), use.prepared(), true))
        .filter(similar -> !similar.equals(use))
        .flatMap(similar -> Stream.ofNullable(uses.get(similar)))
        .filter(similar -> similar.state().isMeasured())
        .findFirst();
  }

  Stream<Standing> winners() {
    return uses.values().stream()
        .filter(use -> use.verdict.hasWinner())
        .map(use -> use.verdict.standing());
  }

  /**
   * Takes up what other processes have stored. A verdict that is yet to be saved stays, as does one
   * whose write has failed.
   */
  void takeUp(StoredStatement newer) {
    for (StoredVerdict verdict : newer.verdicts()) {
      UseHistory own = uses.get(verdict.use());
      if (own == null
          || !own.state().isMeasured()
          || (!own.isUnsaved()
              && !stored.verdicts().contains(verdict)
              && overrules(verdict, own.toStored()))) {
        uses.put(verdict.use(), new UseHistory(verdict));
      }
    }
    stored = newer;
    bar(newer.barred());
  }

  /** The verdicts that the file lacks, which from now on count as saved. */
  List<StoredVerdict> takeUnsaved() {
    return uses.values().stream()
        .filter(UseHistory::isUnsaved)
        .map(UseHistory::takeUnsaved)
        .toList();
  }

  /**
   * Between processes a winner gives way only to a faster one, to a verdict that ruled it out, or
   * to its own comparison.
   */
  static boolean overrules(StoredVerdict newer, StoredVerdict older) {
    Recipe holder = older.winner();
    if (newer.winner().equals(holder)) {
      return newer.compared() && !older.compared();
    }
    return holder.isNative()
        || (!newer.winner().isNative() && newer.winnerNanos() < older.winnerNanos())
        || newer.tried().stream()
            .filter(tried -> tried.retired() || tried.ending() == TriedRecipe.Ending.LOST)
            .anyMatch(tried -> tried.recipe().equals(holder));
  }
}
