package io.dpsub.rewrite;

import io.dpsub.sql.bind.BoundQuery;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes the offers of one rule, and works out only those that were asked for. */
public final class Sites {
  /** A statement with more sites of one rule keeps the first ones. */
  static final int MOST = 64;

  private final Rule rule;
  private final Resolved resolved;
  private final @Nullable Step asked;
  private final boolean replays;
  private final int most;
  private final boolean promisingOnly;
  private final List<Site> found = new ArrayList<>();
  private final Set<Unsound> refusals = EnumSet.noneOf(Unsound.class);

  Sites(Rule rule, Resolved resolved, @Nullable Step step, int most, boolean promisingOnly) {
    this.rule = rule;
    this.resolved = resolved;
    this.asked = step == null || step.isNumbered() ? null : step;
    replays = step != null;
    this.most = Math.min(most, MOST);
    this.promisingOnly = promisingOnly;
    rule.offer(resolved, this);
  }

  List<Site> found() {
    return Collections.unmodifiableList(found);
  }

  /** Why the other offers are no sites. */
  Set<Unsound> refusals() {
    return Collections.unmodifiableSet(refusals);
  }

  /** Whether an offer in this query could still be taken. */
  public boolean wants(BoundQuery query) {
    return found.size() < most && (asked == null || asked.site() == resolved.block(query));
  }

  /** False if a site that does not look worth measuring need not be offered. */
  public boolean wantsUnpromising() {
    return !promisingOnly;
  }

  /** Whether a step of a recipe is looking for its site. */
  public boolean replays() {
    return replays;
  }

  /** The one variant that is wanted, if a step names it. */
  public @Nullable String askedVariant() {
    return asked == null ? null : asked.shape();
  }

  /**
   * Works a site out, if it is wanted.
   *
   * @param variant tells it from the rule's other places in that query. It is stored, and so must
   *     depend neither on literals nor on which other places are sound
   * @param writing may find it {@link Unsound}
   */
  public void offer(BoundQuery query, String variant, Function<Step, Site> writing) {
    if (wants(query) && (asked == null || asked.shape().equals(variant))) {
      try {
        resolved.requireOpenToRules();
        Site site = writing.apply(Step.at(rule.name(), resolved.block(query), variant));
        if (site.promising() || !promisingOnly) {
          found.add(site);
        }
      } catch (Unsound.Found unsound) {
        refusals.add(unsound.why());
      }
    }
  }
}
