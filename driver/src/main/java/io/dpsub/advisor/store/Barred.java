package io.dpsub.advisor.store;

import io.dpsub.evaluate.Findings;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Reason;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What may never serve a statement again, because a plan gave another answer than the original.
 *
 * @param rules no recipe with one of these
 * @param all why no recipe at all may, or null
 */
public record Barred(Set<String> rules, @Nullable Reason all) {
  public static final Barred NONE = new Barred(Set.of(), null);

  public Barred {
    rules = Collections.unmodifiableSet(new TreeSet<>(rules));
  }

  /** Which step was wrong is unknown, and without a step the fault may be in any plan. */
  public static Barred after(Findings.Difference difference) {
    if (!difference.determined()) {
      return new Barred(Set.of(), Reason.DEPENDS_ON_TIES);
    }
    List<String> rules = difference.recipe().rules();
    return new Barred(Set.copyOf(rules), rules.isEmpty() ? Reason.DIFFERENT_ANSWER : null);
  }

  public Barred and(Barred other) {
    Set<String> both = new HashSet<>(rules);
    both.addAll(other.rules);
    return new Barred(both, all != null ? all : other.all);
  }

  /** Null if the recipe may serve. */
  public @Nullable Reason why(Recipe recipe) {
    if (recipe.isNative() || all != null) {
      return recipe.isNative() ? null : all;
    }
    return rules.isEmpty() || Collections.disjoint(rules, recipe.rules())
        ? null
        : Reason.DIFFERENT_ANSWER;
  }

  public boolean covers(Recipe recipe) {
    return why(recipe) != null;
  }
}
