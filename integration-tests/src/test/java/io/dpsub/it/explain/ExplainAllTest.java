package io.dpsub.it.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.it.jdbc.Queries;
import io.dpsub.it.outcome.Outcome;
import io.dpsub.optimizer.explain.ListedForm;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExplainAllTest extends WithShop {
  private static final String ALL = "EXPLAIN DPSUB ALL ";
  private static final String SHARED_CTE =
      "WITH c AS (SELECT id, region_id FROM customer) SELECT a.id, b.id AS other FROM c a JOIN c b ON a.region_id = b.region_id WHERE a.id = 3";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dpsub.mode=auto",
        "dpsub.mode=always",
        "dpsub.mode=off",
        "preferQueryMode=simple"
      })
  void listsRulesOrdersAndSettings(String setting) throws SQLException {
    List<ListedForm> forms = assertEachFormAnswersAlike(setting, SHARED_CTE);
    assertThat(forms)
        .doesNotHaveDuplicates()
        .extracting(ListedForm::rules)
        .contains("inline-cte", "");
    assertThat(forms)
        .extracting(ListedForm::settings)
        .allMatch(settings -> settings.matches("\\w+=[\\w.]+(, \\w+=[\\w.]+)*"));
    assertThat(forms).extracting(ListedForm::parameters).containsOnly("");
  }

  @Test
  void saysWhichParameterEachMarkerTakes() throws SQLException {
    String sql =
        "SELECT p.id, v.id, r.name FROM purchase p LEFT JOIN visit v ON v.id > p.id + ? LEFT JOIN region r ON r.id = p.id + ? WHERE p.id < ?";
    assertThat(assertEachFormAnswersAlike("dpsub.mode=auto", sql, 14_990, 4, 9))
        .extracting(ListedForm::parameters)
        .contains("2,1,3");
  }

  @Test
  void aCutThatTiesCrossIsListedAsWritten() throws SQLException {
    String sql =
        "SELECT p.id / 1000 AS k, c.id / 1000 AS j FROM purchase p JOIN customer c ON c.id = p.customer_id ORDER BY 1 LIMIT 3";
    assertThat(assertEachFormAnswersAlike("dpsub.mode=auto", sql)).isNotEmpty();
  }

  @Test
  void leavesOutTheRulesThatAreSwitchedOff() throws SQLException {
    assertThat(forms("dpsub.rules=-inline-cte", SHARED_CTE))
        .isNotEmpty()
        .noneMatch(form -> form.rules().contains("inline-cte"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT random() FROM region",
        "SELECT id FROM region FOR UPDATE",
        "DELETE FROM note"
      })
  void hasNoRowsIfThereIsNoForm(String sql) throws SQLException {
    assertThat(forms("dpsub.mode=auto", sql)).isEmpty();
  }

  @Test
  void failsWhereExplainWouldAndRunsNothing() throws SQLException {
    assertThatThrownBy(() -> forms("dpsub.mode=auto", "SELECT nothing FROM region"))
        .hasMessageContaining("does not exist");
    assertThatThrownBy(() -> forms("dpsub.mode=auto", "SELECT 1; DELETE FROM purchase"))
        .hasMessageContaining("one statement");
    assertThat(forms("dpsub.mode=auto", "INSERT INTO visit SELECT id FROM region")).isNotEmpty();
    try (Connection connection = database.connect()) {
      assertThat(Queries.column(connection, "SELECT count(*) FROM visit")).containsExactly("15000");
    }
  }

  @Test
  void describesItsColumnsBeforeAndAfterItRuns() throws SQLException {
    try (Connection connection = database.connectDpsub();
        PreparedStatement statement =
            connection.prepareStatement("explain dpsub all " + SHARED_CTE)) {
      assertThat(labels(statement.getMetaData()))
          .containsExactly("rules", "settings", "sql", "parameters");
      assertThat(labels(statement.executeQuery().getMetaData())).isEqualTo(ListedForm.COLUMNS);
    }
  }

  private List<ListedForm> assertEachFormAnswersAlike(String setting, String sql, Integer... values)
      throws SQLException {
    List<ListedForm> forms = forms(setting, sql, values);
    try (Connection plain = database.connect()) {
      Outcome original = Outcome.of(plain, sql, List.of(values));
      assertThat(original.rows()).isNotEmpty();
      for (ListedForm form : forms) {
        List<Integer> bound =
            Pattern.compile("\\d+")
                .matcher(form.parameters())
                .results()
                .map(index -> values[Integer.parseInt(index.group()) - 1])
                .toList();
        Queries.execute(plain, "RESET ALL; SET " + form.settings().replace(", ", "; SET "));
        Outcome outcome = Outcome.of(plain, form.sql(), bound);
        assertThat(outcome.columns()).as("%s", form).isEqualTo(original.columns());
        assertThat(outcome.rows())
            .as("%s", form)
            .containsExactlyInAnyOrderElementsOf(original.rows());
      }
    }
    return forms;
  }

  private List<ListedForm> forms(String setting, String sql, Integer... values)
      throws SQLException {
    try (Connection connection = database.connectDpsub(setting);
        Statement plain = connection.createStatement();
        PreparedStatement prepared = connection.prepareStatement(ALL + sql)) {
      for (int i = 0; i < values.length; i++) {
        prepared.setInt(i + 1, values[i]);
      }
      ResultSet rows = values.length == 0 ? plain.executeQuery(ALL + sql) : prepared.executeQuery();
      List<ListedForm> forms = new ArrayList<>();
      while (rows.next()) {
        forms.add(
            new ListedForm(
                rows.getString("rules"),
                rows.getString("settings"),
                rows.getString("sql"),
                rows.getString("parameters")));
      }
      return forms;
    }
  }

  private static List<String> labels(ResultSetMetaData columns) throws SQLException {
    List<String> labels = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      labels.add(columns.getColumnLabel(i));
    }
    return labels;
  }
}
