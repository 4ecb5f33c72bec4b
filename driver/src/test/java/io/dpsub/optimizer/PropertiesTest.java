package io.dpsub.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.facts.Properties;
import io.dpsub.sql.text.StatementText;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PropertiesTest {
  private final Set<Claim> claims = new HashSet<>();

  /** A statement's outermost SELECT, whose first output is what a test asks about. */
  private record Asked(Properties properties, BoundSelect select) {
    ItemColumn column() {
      return Objects.requireNonNull(select.outputs().get(0).column());
    }
  }

  private Asked ask(String sql) {
    BoundStatement statement =
        BoundStatement.of(StatementText.of(sql, true, true), new SmallCatalog());
    return new Asked(new Properties(statement).claiming(claims), (BoundSelect) statement.query());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      id + 2147483648                      | int8
      sum(id)                              | int8
      sum(big)                             | numeric
      nullif(id, big)                      | int4
      CASE id WHEN 1.5 THEN id ELSE '2' END | int4
      id::character varying                | varchar
      nick::text                           |
      id + ?                               |
      """)
  void types(String value, String type) {
    Asked asked = ask("SELECT v FROM (SELECT " + value + " AS v FROM events) s");
    assertThat(asked.properties.type(asked.column())).isEqualTo(type);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      o.id FROM orders o                              | true
      o.customer FROM orders o                        | false
      o.id FROM a LEFT JOIN orders o ON o.id = a.k    | false
      a.x FROM a WHERE a.x IS NOT NULL                | true
      a.x FROM a WHERE a.x = 1                        | true
      a.x FROM a WHERE a.x = 1 OR a.k = 1             | false
      """)
  void notNull(String rest, boolean expected) {
    Asked asked = ask("SELECT " + rest);
    assertThat(asked.properties.isNotNull(asked.select, asked.column())).isEqualTo(expected);
  }

  @Test
  void aKeyDeterminesRowsThroughJoinsAndIsClaimed() {
    String join = " FROM lines l JOIN orders o ON o.id = l.order_id";
    Asked order = ask("SELECT o.id" + join);
    assertThat(order.properties.determines(order.select, List.of(order.column()), 0, 0b11))
        .isFalse();
    assertThat(claims).isEmpty();
    Asked line = ask("SELECT l.id" + join);
    assertThat(line.properties.determines(line.select, List.of(line.column()), 0, 0b11)).isTrue();
    assertThat(claims).hasSize(2).hasOnlyElementsOfType(Claim.Unchanged.class);
  }
}
