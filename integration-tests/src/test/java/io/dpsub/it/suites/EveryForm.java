package io.dpsub.it.suites;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.outcome.Difference;
import io.dpsub.it.outcome.ExpectedAnswer;
import io.dpsub.it.outcome.Outcome;
import io.dpsub.it.outcome.RunnableForm;
import io.dpsub.it.outcome.SentQuery;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Compares all that {@code EXPLAIN DPSUB ALL} lists for a query with the original. */
record EveryForm(Connection plain, Connection dpsub) {
  /** The queries of a script, each of which ends a line with its semicolon. */
  static Stream<SentQuery> queriesOf(String script) {
    return Stream.of(script.replace("\r", "").replaceAll("(?m)^--.*", "").split("(?m);$"))
        .map(String::strip)
        .filter(sql -> !sql.isEmpty())
        .map(SentQuery::plain);
  }

  /** Gives the names of the rules that made the forms. */
  Set<String> assertSameAnswer(SentQuery query) throws SQLException {
    Outcome original = query.on(plain);
    if (query.withSql("EXPLAIN " + query.sql()).on(plain).failed()) {
      assertThat(query.withSql("EXPLAIN DPSUB ALL " + query.sql()).on(dpsub).failed()).isTrue();
      return Set.of();
    }
    ExpectedAnswer expected = new ExpectedAnswer(plain, query, original, false);
    Set<String> rules = new TreeSet<>();
    for (RunnableForm form : RunnableForm.listed(dpsub, query)) {
      Outcome actual = form.on(plain);
      // The driver answers a form's error on a row by running the original.
      assertThat(expected.from(actual, form.keepsOrigins()))
          .as("%s%n  expected: %s%n  actual: %s", form, original, actual)
          .isIn(Difference.NONE, Difference.ROW_ERROR);
      assertThat(expected.hasModifiersOf(form.query(), actual))
          .as("the modifiers of %s", form)
          .isTrue();
      if (original.failed()) {
        assertThat(actual.failed()).as("%s must fail too", form).isTrue();
      }
      rules.addAll(form.rules());
    }
    return rules;
  }
}
