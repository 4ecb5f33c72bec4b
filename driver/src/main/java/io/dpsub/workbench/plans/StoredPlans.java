package io.dpsub.workbench.plans;

import io.dpsub.advisor.store.PlanExport;
import io.dpsub.advisor.store.PlanStore;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.Use;
import io.dpsub.advisor.store.VerdictOrigin;
import io.dpsub.evaluate.Standing;
import io.dpsub.rewrite.Recipe;
import io.dpsub.workbench.ChosenStore;
import io.dpsub.workbench.InputRefused;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a person sees of a store, and decides about it. With no plan named, the winners are meant.
 */
public record StoredPlans(ChosenStore store) {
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

  public List<ListedStatement> list() throws IOException {
    List<StoredStatement> all = store.list();
    StatementNames names = new StatementNames(all.stream().map(StoredStatement::words).toList());
    return all.stream().map(stored -> ListedStatement.of(stored, names)).toList();
  }

  public ListedStatement show(String id) throws IOException {
    return listed(find(id));
  }

  /** Nothing if the statement has been forgotten meanwhile. */
  public Optional<ListedStatement> pin(String id, @Nullable String plan) throws IOException {
    return edit(id, plan, StoredPlans::pinned);
  }

  /** As {@link #pin}. */
  public Optional<ListedStatement> reject(String id, @Nullable String plan) throws IOException {
    return edit(id, plan, StoredPlans::rejected);
  }

  public void forget(String id) throws IOException {
    change(id, stored -> null);
  }

  /** The text for {@link #merge}, and the number of its statements. */
  public record Export(String text, int statements) {}

  public Export export() throws IOException {
    List<StoredStatement> all = store.list();
    return new Export(PlanExport.write(all), all.size());
  }

  /**
   * Takes in an export, and returns the number of its statements.
   *
   * @throws IllegalArgumentException if it is none, and then nothing is changed
   */
  public int merge(String export) throws IOException {
    List<StoredStatement> all = PlanExport.read(export);
    store.checkWritable();
    for (StoredStatement foreign : all) {
      store.update(foreign.id(), here -> PlanExport.merge(here, foreign));
    }
    return all.size();
  }

  public void replaceBy(ChosenStore original) throws IOException {
    for (StoredStatement local : store.list()) {
      store.update(local.id(), old -> null);
    }
    for (StoredStatement shared : original.list()) {
      store.update(shared.id(), old -> shared);
    }
  }

  private StoredStatement find(String id) throws IOException {
    if (id.isBlank()) {
      throw new InputRefused("name a statement by its id; 'dpsub plans' lists them");
    }
    List<StoredStatement> matches =
        store.list().stream()
            .filter(stored -> stored.id().toString().startsWith(id.toLowerCase(Locale.ROOT)))
            .toList();
    if (matches.size() != 1) {
      throw new InputRefused(
          (matches.isEmpty() ? "no statement has" : matches.size() + " statements have")
              + " the id "
              + id
              + "; 'dpsub plans' lists them");
    }
    return matches.get(0);
  }

  private Optional<StoredStatement> change(String id, PlanStore.Change change) throws IOException {
    StoredStatement found = find(id);
    store.checkWritable();
    return store.update(found.id(), change);
  }

  private Optional<ListedStatement> edit(
      String id,
      @Nullable String plan,
      BiFunction<StoredStatement, List<Recipe>, StoredStatement> edit)
      throws IOException {
    return change(
            id, stored -> stored == null ? null : edit.apply(stored, named(stored, plan)).revised())
        .map(StoredPlans::listed);
  }

  private static ListedStatement listed(StoredStatement stored) {
    return ListedStatement.of(stored, new StatementNames(List.of()));
  }

  private static List<Recipe> named(StoredStatement stored, @Nullable String plan) {
    List<Recipe> named = plan == null ? List.of() : stored.named(plan);
    if (plan != null && named.isEmpty()) {
      throw new InputRefused("the statement has no plan " + plan + "; 'show' lists them");
    }
    return named;
  }

  /** A name of format 1 stands for two recipes, of which each verdict has measured at most one. */
  private static StoredStatement pinned(StoredStatement stored, List<Recipe> named) {
    if (named.stream().anyMatch(stored.barred()::covers)) {
      throw new InputRefused(
          "that plan, or one like it, gave another answer than the original, and cannot be pinned");
    }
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

  private static StoredStatement rejected(StoredStatement stored, List<Recipe> named) {
    StoredStatement edited = stored;
    for (Recipe target :
        named.isEmpty() ? stored.verdicts().stream().map(StoredVerdict::winner).toList() : named) {
      edited = target.isNative() ? edited : edited.reject(target);
    }
    if (named.contains(Recipe.NATIVE) || edited.rejected().isEmpty()) {
      throw new InputRefused("the native plan cannot be rejected; pin another instead");
    }
    return edited;
  }
}
