package io.dpsub.it.fuzz;

import io.dpsub.config.Options;
import io.dpsub.it.outcome.Difference;
import io.dpsub.it.outcome.ExpectedAnswer;
import io.dpsub.it.outcome.Outcome;
import io.dpsub.it.outcome.RunnableForm;
import io.dpsub.it.outcome.SentQuery;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Optimizer;
import io.dpsub.optimizer.Reading;
import io.dpsub.optimizer.RowCheck;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.reread.SecondReader;
import io.dpsub.reread.SecondReader.Opinion;
import io.dpsub.reread.SecondReader.Verdict;
import io.dpsub.rewrite.Derivation;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Setting;
import io.dpsub.rewrite.Step;
import io.dpsub.rewrite.rules.Rules;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Catalog;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the forms that the optimizer writes for one query, as the driver would send them. */
final class FormTrial {
  /** Of a thin run's queries, those that get combinations of steps, orders and settings too. */
  private static final int PERCENT_COMBINED = 10;

  /** Of their recipes without steps, those that are run. */
  private static final int PERCENT_SAMPLED = 30;

  private static final int MOST_RANDOM_STEPS = 3;

  /** What the optimizer works from. */
  record Setup(Campaign campaign, Catalog catalog, Options options) {}

  private final Setup setup;
  private final ExpectedAnswer expected;
  private final Tally tally;
  private final Dice dice;
  private final List<@Nullable Object> values = new ArrayList<>();
  private final Set<String> sent = new HashSet<>();
  private final Set<String> fired = new HashSet<>();
  private boolean tieCrosses;
  private boolean metRowError;

  /** Trials with equal seeds sample alike. */
  FormTrial(Setup setup, ExpectedAnswer expected, long seed, Tally tally) {
    this.setup = setup;
    this.expected = expected;
    this.tally = tally;
    dice = new Dice(seed);
    if (expected.query().parameters() != null) {
      values.addAll(expected.query().parameters());
    }
  }

  /** Whether the driver had a good reason to run the original after a form. */
  boolean excusesFallback() {
    return tieCrosses || metRowError;
  }

  @Nullable Finding run() {
    try {
      return firstWrongForm();
    } catch (RuntimeException | AssertionError e) {
      List<StackTraceElement> trace = Stream.of(e.getStackTrace()).limit(6).toList();
      return new Finding("CRASH " + e.getClass().getSimpleName(), e + " at " + trace);
    } finally {
      if (!expected.outcome().failed()) {
        fired.forEach(rule -> tally.fired.merge(rule, 1L, Long::sum));
      }
    }
  }

  /** Runs those of {@code EXPLAIN DPSUB ALL} that {@link #run} has not. */
  @Nullable Finding runListed(List<RunnableForm> listed) {
    // Listed forms check no rows, so each may settle a tie in its own way.
    for (RunnableForm form : tieCrosses ? List.<RunnableForm>of() : listed) {
      Finding finding = check(form, Long.MAX_VALUE, true);
      if (finding != null) {
        return finding;
      }
    }
    return null;
  }

  private @Nullable Finding firstWrongForm() {
    SentQuery query = expected.query();
    StatementText text = StatementText.of(query.sql(), query.parameters() != null, true);
    Reading reading = Optimizer.read(text, setup.catalog(), setup.options());
    if (!(reading instanceof Optimizable statement)) {
      if (!expected.outcome().failed()) {
        tally.leftAlone.merge(((Reading.Refused) reading).reason().name(), 1L, Long::sum);
      }
      return null;
    }
    for (Recipe recipe : recipes(statement)) {
      Form form = statement.apply(recipe, values, 0).orElse(null);
      if (form == null) {
        if (recipe.steps().size() == 1 && !expected.outcome().failed()) {
          tally.unwritten.merge(recipe.rules().get(0), 1L, Long::sum);
        }
        continue;
      }
      Opinion opinion = SecondReader.read(statement, form);
      tally.reread.merge(opinion.verdict().name(), 1L, Long::sum);
      if (opinion.verdict() == Verdict.DISAGREES && !expected.outcome().failed()) {
        return new Finding("MISREAD", opinion.detail() + " in " + form.sql().text());
      }
      RowCheck rows = form.rowCheck();
      Finding finding =
          check(
              RunnableForm.of(form, query, !setup.campaign().thin()),
              rows == null ? Long.MAX_VALUE : rows.mostRows(values).orElse(-1),
              form.canRaise());
      if (finding != null) {
        return finding;
      }
    }
    return null;
  }

  private List<Recipe> recipes(Optimizable statement) {
    Campaign campaign = setup.campaign();
    boolean combines = !campaign.thin() || dice.percent(PERCENT_COMBINED);
    Dice steps = new Dice(dice.between(0, Integer.MAX_VALUE - 1));
    if (!combines) {
      return singleSteps(statement);
    }
    boolean whole = campaign.rules().equals("all") && !campaign.thin();
    List<Recipe> recipes = new ArrayList<>();
    for (Recipe recipe : statement.all(PlanInputs.DEFAULT.withParameters(values))) {
      if (whole || !recipe.steps().isEmpty() || dice.percent(PERCENT_SAMPLED)) {
        recipes.add(recipe);
      }
    }
    if (recipes.stream().anyMatch(recipe -> !recipe.steps().isEmpty())) {
      recipes.add(by(randomSteps(statement, steps)));
    }
    return recipes;
  }

  /** The first part of all that is listed, without the search for the rest. */
  private List<Recipe> singleSteps(Optimizable statement) {
    if (statement.blocks().isEmpty()) {
      return List.of();
    }
    Derivation written = written(statement);
    return rules().stream()
        .flatMap(
            rule ->
                IntStream.range(0, written.sites(rule).size())
                    .mapToObj(site -> by(List.of(new Step(rule.name(), site)))))
        .toList();
  }

  /** Measuring can climb to combinations that the optimizer never proposes. */
  private List<Step> randomSteps(Optimizable statement, Dice steps) {
    Derivation derivation = written(statement);
    for (int i = 0; i < MOST_RANDOM_STEPS; i++) {
      for (Rule rule : steps.shuffled(rules())) {
        int sites = derivation.sites(rule).size();
        if (sites > 0) {
          derivation = derivation.after(rule, steps.between(0, sites - 1)).orElse(derivation);
          break;
        }
      }
    }
    return derivation.steps();
  }

  private Derivation written(Optimizable statement) {
    return Derivation.of(BoundStatement.of(statement.text(), setup.catalog()));
  }

  private List<Rule> rules() {
    return Rules.ALL.stream()
        .filter(rule -> setup.options().rules().contains(rule.name()))
        .toList();
  }

  private static Recipe by(List<Step> steps) {
    return Recipe.NATIVE.with(Setting.NO_JIT).withSteps(steps);
  }

  private @Nullable Finding check(RunnableForm form, long mostRows, boolean canRaise) {
    if (!sent.add(form.settings() + form.query().sql())) {
      return null;
    }
    Outcome actual = form.on(expected.plain());
    if (actual.timedOut()) {
      tally.tooCostly++;
      return null;
    }
    tally.forms++;
    if (!expected.outcome().failed() && actual.rows().size() > mostRows) {
      tieCrosses = true;
      return null;
    }
    Difference difference = expected.from(actual, form.keepsOrigins());
    if (difference == Difference.ROW_ERROR && canRaise) {
      metRowError = true;
      return null;
    }
    fired.addAll(form.rules());
    return difference == Difference.NONE
        ? null
        : Finding.of(difference + " " + form.rules(), form, expected.outcome(), actual);
  }
}
