package io.dpsub.it.answers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.dpsub.it.outcome.Outcome;
import io.dpsub.monitor.Monitor;
import io.dpsub.sql.text.Reason;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where an index may miss rows, the plan decides the answer, and so stays the server's. */
class ApproximateIndexTest extends BesidePgjdbc {
  private static final String NEAREST =
      "SELECT d.id" + JOINS + "JOIN document d ON d.id = l.id ORDER BY %s, d.id LIMIT 10";
  private static final String DISTANCE = "embedding <-> '[7,7]'";
  private static final String INDEX =
      "CREATE INDEX ON %s USING ivfflat (embedding) WITH (lists = 4)";

  private void createDocuments() throws Exception {
    connect("always");
    assumeFalse(
        Outcome.of(plain, "SELECT name FROM pg_available_extensions WHERE name = 'vector'")
            .rows()
            .isEmpty(),
        "This server has no pgvector");
    database.execute(
        """
        CREATE EXTENSION vector;
        CREATE TABLE document (id int PRIMARY KEY, embedding vector(2)) PARTITION BY RANGE (id);
        CREATE TABLE recent PARTITION OF document DEFAULT;
        INSERT INTO document SELECT g, ARRAY[g, g % 9] FROM generate_series(1, 200) g;
        ANALYZE document;
        CREATE FUNCTION far(vector) RETURNS float8 LANGUAGE sql IMMUTABLE RETURN $1 <-> '[7,7]'""");
  }

  @ParameterizedTest
  @ValueSource(strings = {DISTANCE, "far(embedding)"})
  void aSearchIsLeftAloneButNoOtherUseOfItsTable(String distance) throws Exception {
    createDocuments();
    database.execute(INDEX.formatted("document"));

    assertLeftAlone(NEAREST.formatted(distance));
    learn(NEAREST.formatted("o.day"));
  }

  @Test
  void anotherConnectionIndexesAPartition() throws Exception {
    createDocuments();
    learn(NEAREST.formatted(DISTANCE));

    database.execute(INDEX.formatted("recent"));

    assertOriginalAnswers(NEAREST.formatted(DISTANCE));
    assertLeftAlone(NEAREST.formatted(DISTANCE));
  }

  @Test
  void aRoleLimitsGinSearches() throws Exception {
    database.execute("ALTER DATABASE " + database.name() + " SET gin_fuzzy_search_limit = 100");
    connect("always");

    assertLeftAlone("SELECT count(*)" + JOINS);
  }

  @Test
  void aFunctionLimitsGinSearchesUnseen() throws Exception {
    database.execute(
        "CREATE FUNCTION blur() RETURNS text LANGUAGE sql RETURN set_config('gin_fuzzy_search_limit', '9', false)");
    connect("always");
    learn("SELECT count(*)" + JOINS);

    executeOnBoth("SELECT blur()");

    assertOriginalAnswers("SELECT count(*)" + JOINS);
  }

  private void assertLeftAlone(String sql) {
    long before = leftAlone();
    agreed(sql);
    assertThat(leftAlone()).isEqualTo(before + 1);
  }

  private static long leftAlone() {
    return Monitor.global()
        .getLeftAloneByReason()
        .getOrDefault(Reason.APPROXIMATE_INDEX.name(), 0L);
  }
}
