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
import io.dpsub.reread.SecondReader;
import io.dpsub.reread.SecondReader.Opinion;
import io.dpsub.reread.SecondReader.Verdict;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.facts.GiveUp;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Catalog;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the forms that the optimizer writes for one query, as the driver would send them. */
final class FormTrial {
  /** What the optimizer works from. */
  record Setup(Campaign campaign, Catalog catalog, Options options) {}

  private final Setup setup;
  private final ExpectedAnswer expected;
  private final boolean mayRaise;
  private final Tally tally;
  private final Dice dice;
  private final List<@Nullable Object> values = new ArrayList<>();
  private final Set<String> sent = new HashSet<>();
  private final Set<String> fired = new HashSet<>();
  private boolean tieCrosses;
  private boolean metRowError;

  /** Trials with equal seeds sample alike. */
  FormTrial(Setup setup, ExpectedAnswer expected, boolean mayRaise, long seed, Tally tally) {
    this.mayRaise = mayRaise;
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

  /** With a rule, it tries only the sites of that, each alone. */
  @Nullable Finding run(@Nullable String rule) {
    try {
      return firstWrongForm(rule);
    } catch (RuntimeException | AssertionError e) {
      List<StackTraceElement> trace = Stream.of(e.getStackTrace()).limit(6).toList();
      return new Finding("CRASH " + e.getClass().getSimpleName(), e + " at " + trace);
    } finally {
      if (!expected.outcome().failed()) {
        fired.forEach(name -> tally.fired.merge(name, 1L, Long::sum));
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

  private @Nullable Finding firstWrongForm(@Nullable String rule) {
    SentQuery query = expected.query();
    StatementText text = StatementText.of(query.sql(), query.parameters() != null, true);
    Reading reading = Optimizer.read(text, setup.catalog(), setup.options());
    if (!(reading instanceof Optimizable statement)) {
      Reading.Refused refused = (Reading.Refused) reading;
      if (!expected.outcome().failed()) {
        tally.leftAlone.merge(refused.reason().name(), 1L, Long::sum);
      }
      return refused.reason() == Reason.INTERNAL_ERROR
          ? new Finding("INTERNAL_ERROR", refused.message())
          : null;
    }
    RecipeSample sample = new RecipeSample(setup.campaign(), statement, values, dice);
    for (Recipe recipe : rule == null ? sample.recipes() : sample.everySiteOf(rule)) {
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
        return finding.by(recipe);
      }
    }
    return null;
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
    if (!expected.outcome().failed()
        && (actual.rows().size() > mostRows || actual.error().contains(GiveUp.MESSAGE))) {
      tieCrosses = true;
      return null;
    }
    Difference difference = expected.from(actual, form.keepsOrigins());
    if (difference == Difference.NONE && !expected.hasModifiersOf(form.query(), actual)) {
      difference = Difference.MODIFIERS;
    }
    if (difference == Difference.ROW_ERROR && canRaise && mayRaise) {
      metRowError = true;
      return null;
    }
    fired.addAll(form.rules());
    return difference == Difference.NONE
        ? null
        : Finding.of(
            difference + " " + form.rules() + state(actual), form, expected.outcome(), actual);
  }

  private static String state(Outcome actual) {
    return actual.failed() ? " " + actual.error().split(" ", 2)[0] : "";
  }
}
