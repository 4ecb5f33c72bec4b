package io.dpsub.workbench.plans;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.store.StatementWords;
import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.StatementText;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StatementNamesTest {
  private static final String LIST =
      "t.a, concat(repeat('x', length(t.b)), t.c) AS d, ".repeat(100);

  @Test
  void statementsOnTheSameTablesAreToldApartByWhatTheOthersLack() {
    assertThat(
            names(
                "SELECT "
                    + LIST
                    + "1 FROM app.task t JOIN link l ON l.t = t.id WHERE t.tenant = 1 AND t.state = 2 AND t.kind = 3 AND t.live AND t.assignee = ? ORDER BY t.due",
                "SELECT count(*) FROM task t JOIN link l ON l.t = t.id, audit WHERE t.tenant = 1 AND t.state = 2 AND t.kind = 3 AND t.live"))
        .containsExactly(
            "task, link: concat, repeat, length, assignee",
            "task, link +1: count, tenant, state, audit");
  }

  @Test
  void neitherACteNorTheFromOfAFunctionIsATable() {
    assertThat(
            names(
                "WITH c AS (SELECT extract(year FROM day) y FROM sale) SELECT * FROM (SELECT * FROM c) x, (shop s JOIN c ON true)"))
        .containsExactly("sale, shop: extract");
  }

  private static List<String> names(String... statements) {
    List<StatementWords> all =
        Stream.of(statements)
            .map(
                sql -> StatementWords.of(Fingerprint.of(StatementText.of(sql, true, true)).shape()))
            .toList();
    return all.stream().map(new StatementNames(all)::of).toList();
  }
}
