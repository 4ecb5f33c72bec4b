package io.dpsub.it.suites;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.bench.LiveCatalog;
import io.dpsub.it.outcome.SentQuery;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Optimizer;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.reread.SecondReader;
import io.dpsub.reread.SecondReader.Opinion;
import io.dpsub.reread.SecondReader.Verdict;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.StatementText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Has Calcite read every form of a suite's queries. */
final class Rereading implements AutoCloseable {
  private final LiveCatalog live;
  private final Map<Verdict, Integer> counts = new EnumMap<>(Verdict.class);

  Rereading(TestDatabase database) throws IOException {
    live = new LiveCatalog(database.url());
  }

  void assertNoDisagreement(SentQuery query) {
    List<?> parameters = query.parameters();
    StatementText text = StatementText.of(query.sql(), parameters != null, true);
    List<@Nullable Object> values = parameters == null ? List.of() : new ArrayList<>(parameters);
    if (Optimizer.read(text, live.catalog(), LiveCatalog.OPTIONS)
        instanceof Optimizable statement) {
      for (Recipe recipe : statement.all(PlanInputs.DEFAULT.withParameters(values))) {
        statement.apply(recipe, values, 0).ifPresent(form -> check(statement, form));
      }
    }
  }

  private void check(Optimizable statement, Form form) {
    Opinion opinion = SecondReader.read(statement, form);
    counts.merge(opinion.verdict(), 1, Integer::sum);
    assertThat(opinion.verdict())
        .as("%s in %s", opinion.detail(), form.sql().text())
        .isNotEqualTo(Verdict.DISAGREES);
  }

  @Override
  public String toString() {
    return "reread=" + counts;
  }

  @Override
  public void close() throws IOException {
    live.close();
  }
}
