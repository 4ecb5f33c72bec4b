package io.dpsub.optimizer;

import io.dpsub.plan.Block;
import io.dpsub.plan.estimate.SizeClassifier;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Step;
import io.dpsub.sql.facts.LockOrder;
import io.dpsub.sql.facts.Ties;
import io.dpsub.sql.syntax.WriteSyntax;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Sharding;
import io.dpsub.stats.Table;
import io.dpsub.stats.Witness;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A statement that other plans can be tried on. Immutable, and safe to share between threads. */
public final class Optimizable implements Reading {
  private final StatementText text;
  private final Understanding understood;
  private final FormWriter forms;
  private final Proposals proposals;
  private final SizeClassifier classifier;
  private final Traits traits;
  private final Set<Witness> witnesses;

  Optimizable(
      StatementText text,
      @Nullable WriteSyntax write,
      WriteTarget target,
      Understanding understood,
      Precondition precondition) {
    this.text = text;
    this.understood = understood;
    Ties ties =
        understood instanceof Understanding.Whole whole
            ? Ties.of(whole.written().statement())
            : Ties.of(understood.catalog());
    forms = new FormWriter(text, write, target, understood, precondition.with(ties.witnesses()));
    witnesses = precondition.witnesses();
    proposals = new Proposals(understood);
    classifier = SizeClassifier.of(blocks());
    traits = Traits.of(understood, write != null, ties);
  }

  public StatementText text() {
    return text;
  }

  public Traits traits() {
    return traits;
  }

  /** For all that was looked up for it. */
  public Set<Witness> witnesses() {
    return Collections.unmodifiableSet(witnesses);
  }

  /** The tables and views that it reaches. */
  public Collection<Table> tables() {
    return understood.catalog().tables();
  }

  /** Whether Citus plans it. */
  public boolean isSharded() {
    return Sharding.isAmong(tables());
  }

  /** The blocks as written, those of views too. None if the syntax was not understood. */
  public List<Block> blocks() {
    return blocks(Recipe.NATIVE);
  }

  /** The blocks that a recipe's steps leave, which its orders refer to. */
  public List<Block> blocks(Recipe recipe) {
    return understood instanceof Understanding.Whole whole
        ? whole.after(recipe.steps()).map(stage -> stage.joins().blocks()).orElse(List.of())
        : List.of();
  }

  /** Equal for values whose runs may be compared. It reveals none of them. */
  public long sizeClass(List<@Nullable Object> values) {
    return classifier.sizeClass(values);
  }

  /** Why no form can serve a call with this {@code setMaxRows}, where 0 is none; or null. */
  public Reading.@Nullable Refused obstacle(int maxRows) {
    return forms.obstacle(maxRows);
  }

  /** The few recipes that are worth measuring, the most promising first. */
  public List<Recipe> propose(PlanInputs inputs) {
    return proposals.ranked(inputs);
  }

  /** Recipes that differ from a good one in one step, setting or join, the most promising first. */
  public List<Recipe> near(Recipe recipe, PlanInputs inputs) {
    return new Neighbours(understood, inputs).of(recipe);
  }

  /** The recipe for when there is only one try; nothing if the estimates promise no gain. */
  public Optional<Recipe> best(PlanInputs inputs) {
    return forms.cutsUnordered() || traits.picksAmongTies() != null || isSharded()
        ? Optional.empty()
        : proposals.best(inputs);
  }

  /** The reason to give when there is no {@link #best} recipe. */
  public Reading.Refused whyNoBest() {
    if (isSharded()) {
      return new Reading.Refused(Reason.DISTRIBUTED);
    }
    String picker = traits.picksAmongTies();
    return picker == null || understood instanceof Understanding.InOutline
        ? whyUnordered()
        : new Reading.Refused(Reason.DEPENDS_ON_TIES, picker);
  }

  /** What keeps its joins from being ordered, if anything but the estimates does. */
  public Reading.Refused whyUnordered() {
    if (understood instanceof Understanding.InOutline outlined) {
      return outlined.why();
    }
    if (forms.cutsUnordered()) {
      return new Reading.Refused(Reason.SHOWS_ROW_ORDER, "LIMIT without ORDER BY");
    }
    Refusal unordered = ((Understanding.Whole) understood).written().joins().whyUnordered();
    return unordered == null
        ? new Reading.Refused(Reason.MERGED_BY_SERVER)
        : Reading.Refused.of(unordered);
  }

  /** Every sound recipe, promising or not: each site of each rule alone, then the proposed ones. */
  public List<Recipe> all(PlanInputs inputs) {
    return forms.cutsUnordered() ? List.of() : proposals.all(inputs);
  }

  /** Every step that can follow these. */
  public List<Step> next(List<Step> before) {
    return understood.next(before);
  }

  /** The same recipe with the place of each step in place of an ordinal; nothing if one is gone. */
  public Optional<Recipe> current(Recipe recipe) {
    return understood instanceof Understanding.Whole whole
        ? whole.after(recipe.steps()).map(stage -> recipe.withSteps(stage.derivation().steps()))
        : Optional.of(recipe).filter(any -> recipe.steps().isEmpty());
  }

  /** The statement as written, for measuring. */
  public Form original() {
    return forms.original();
  }

  /**
   * Writes a recipe out. Nothing if a site is gone, an order is not allowed, or the cut cannot be
   * served. The result is right for any values, which only feed its estimates.
   *
   * @param maxRows the caller's {@code setMaxRows}, or 0
   */
  public Optional<Form> apply(Recipe recipe, List<@Nullable Object> values, int maxRows) {
    return recipe.isNative()
        ? Optional.of(original())
        : forms.write(recipe, values, maxRows, FormWriter.Purpose.TRIAL).map(this::withWorkers);
  }

  /** The same for a recipe that has been measured, without reading its joins back again. */
  public Optional<Form> applyWinner(Recipe recipe, List<@Nullable Object> values, int maxRows) {
    return recipe.isNative()
        ? Optional.of(original())
        : forms.write(recipe, values, maxRows, FormWriter.Purpose.WINNER).map(this::withWorkers);
  }

  private Form withWorkers(Form form) {
    if (!isSharded()) {
      return form;
    }
    List<RelationName> locks =
        understood instanceof Understanding.Whole whole
            ? LockOrder.of(whole.written().statement())
            : List.of();
    boolean here =
        tables().stream().anyMatch(table -> table.sharding() != null && table.sharding().here());
    return form.with(
        WorkerPin.of(Precondition.locking(locks), form.recipe().serverSettings(), here));
  }

  /** A recipe's statement for a person to keep: without tags, checks or a change to its cut. */
  public Optional<RewrittenSql> unguarded(Recipe recipe, List<@Nullable Object> values) {
    return standalone(recipe, values).map(forms::unguarded);
  }

  /** A form to be run by hand: its cut is as written, and so needs no row check. */
  public Optional<Form> standalone(Recipe recipe, List<@Nullable Object> values) {
    return forms.write(recipe, values, 0, FormWriter.Purpose.STANDALONE);
  }
}
