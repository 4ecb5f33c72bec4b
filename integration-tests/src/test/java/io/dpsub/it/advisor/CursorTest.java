package io.dpsub.it.advisor;

import static io.dpsub.it.advisor.Pairs.JOINS;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.pin.DriverInternals;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A winner that could raise an error, for a caller who reads through a cursor. */
class CursorTest extends WithPairs {
  private static final int FETCH_SIZE = 10;

  @Test
  void aWinnerThatWasLearnedOnFewRowsStreamsMany() throws Exception {
    String sql = "SELECT p.score" + JOINS + " WHERE p.score / 1 < %d ORDER BY p.score DESC";
    try (Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.setFetchSize(FETCH_SIZE);
      learn(
          statement,
          run -> assertThat(column(statement.executeQuery(sql.formatted(4)))).hasSize(3));
      runsNow(connection, sql.formatted(200));

      ResultSet rows = statement.executeQuery(sql.formatted(200));

      assertThat(wasRewritten(statement)).isTrue();
      assertThat(DriverInternals.bufferedRows(rows)).isEqualTo(FETCH_SIZE);
      assertThat(column(rows)).isEqualTo(IntStream.range(1, 200).mapToObj(i -> 200 - i).toList());
    }
  }
}
