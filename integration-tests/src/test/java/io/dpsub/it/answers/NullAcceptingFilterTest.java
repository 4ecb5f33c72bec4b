package io.dpsub.it.answers;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.outcome.Outcome;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A filter that looks as if it rejected NULLs, but does not, leaves a left join a left join. */
class NullAcceptingFilterTest extends BesidePgjdbc {
  private static final String COUNT =
      "SELECT count(*)" + JOINS + "LEFT JOIN remark m ON m.id = l.id WHERE ";

  @BeforeEach
  void createRemarks() throws SQLException {
    database.execute(
        """
        CREATE TYPE mood AS ENUM ('glad', 'sad');
        CREATE TABLE remark (id int, v mood);
        INSERT INTO remark VALUES (1, 'glad'), (2, 'sad');
        ANALYZE remark;
        CREATE FUNCTION not_sad(mood) RETURNS boolean LANGUAGE sql IMMUTABLE
          AS $$SELECT $1::text IS DISTINCT FROM 'sad'$$;
        CREATE FUNCTION points(mood) RETURNS int LANGUAGE sql IMMUTABLE
          AS $$SELECT CASE WHEN $1::text = 'sad' THEN 0 ELSE 1 END$$;
        CREATE CAST (mood AS boolean) WITH FUNCTION not_sad AS ASSIGNMENT;
        CREATE CAST (mood AS int) WITH FUNCTION points AS IMPLICIT;
        CREATE FUNCTION accept_nulls() RETURNS text LANGUAGE sql
          AS $$SELECT set_config('transform_null_equals', 'on', false)$$""");
  }

  @ParameterizedTest
  @ValueSource(strings = {"m.id = NULL", "NULL = m.id", "m.id = (NULL)"})
  void equalsNullMeansIsNull(String filter) throws Exception {
    connect("always", "options=-c transform_null_equals=on");

    assertThat(agreed(COUNT + filter).rows()).containsExactly("198");
  }

  @ParameterizedTest
  @CsvSource({
    "always, SET transform_null_equals = on",
    "always, SELECT accept_nulls()",
    "auto, SELECT accept_nulls()"
  })
  void theSettingChangesUnderARewrite(String mode, String change) throws Exception {
    connect(mode, "preferQueryMode=simple");
    String sql =
        "SELECT count(*)" + JOINS + "LEFT JOIN remark m ON m.id = l.id WHERE m.id = ? OR m.id = 0";
    database.execute(
        "INSERT INTO remark SELECT 7, 'glad' FROM generate_series(1, 1000); ANALYZE remark");
    learn(connection -> Outcome.of(connection, sql, List.of(7)));

    executeOnBoth(change);

    assertThat(
            agreed(connection -> Outcome.of(connection, sql, Collections.singletonList(null)))
                .rows())
        .containsExactly("197");
  }

  /** In the simple mode pgjdbc writes the value into the text. */
  @ParameterizedTest
  @CsvSource({"simple, 198", "extended, 0"})
  void aMarkerIsBoundToNull(String queryMode, String count) throws Exception {
    connect("always", "preferQueryMode=" + queryMode, "options=-c transform_null_equals=on");
    List<?> values = Collections.singletonList(null);

    assertThat(agreed(connection -> Outcome.of(connection, COUNT + "m.id = ?", values)).rows())
        .containsExactly(count);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "m.v::boolean",
        "CAST(m.v AS int) = 1",
        "m.v",
        "m.v IS TRUE",
        "NOT NOT m.v",
        "m.v = 1",
        "m.v + 1 > 1",
        "abs(m.v) = 1"
      })
  void aUsersCastIsNotStrict(String filter) throws Exception {
    connect("always");

    assertThat(agreed(COUNT + filter).rows()).containsExactly("199");
  }
}
