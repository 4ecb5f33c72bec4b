package io.dpsub.evaluate.side;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives a transaction the application's settings, all local to it. */
final class SessionReplay {
  /** What belongs to the connection or its transactions, and not to the meaning of a statement. */
  private static final String NOT_REPEATED =
      "^(dpsub\\..*|(?!statement|transaction).*_timeout|(default_)?transaction_(?!timeout).*"
          + "|application_name|client_.*|log_.*"
          + "|debug_.*|tcp_.*|track_.*|auto_explain\\..*|temp_buffers|seed|session_replication_role)$";

  private static final List<String> FIRST = List.of("session_authorization", "role");

  /**
   * Names and values travel as bound settings. Errors are caught, so that they stay out of the
   * server's log. A pool's connection may carry another borrower's settings, which are reset.
   */
  private static final String APPLY =
      """
      SELECT pg_catalog.set_config('dpsub.names', ?::pg_catalog.text[]::pg_catalog.text, true),
        pg_catalog.set_config('dpsub.values', ?::pg_catalog.text[]::pg_catalog.text, true),
        pg_catalog.set_config('dpsub.skipped', ?, true);
      DO $$ DECLARE
        names pg_catalog.text[] := pg_catalog.current_setting('dpsub.names');
        setting record;
      BEGIN
        -- A timer that runs keeps the login's value.
        PERFORM pg_catalog.set_config('transaction_timeout', '0', true)
        WHERE 'transaction_timeout' = ANY (names);
        FOR setting IN
          SELECT * FROM (
            SELECT * FROM ROWS FROM (pg_catalog.unnest(names), pg_catalog.unnest(
              pg_catalog.current_setting('dpsub.values')::pg_catalog.text[])) WITH ORDINALITY
            UNION ALL
            SELECT name, NULL, NULL FROM pg_catalog.pg_settings
            WHERE source = 'session' AND context = 'user' AND pg_catalog.lower(name) <> ALL (names)
          ) AS wanted (name, value, place)
          WHERE name !~* pg_catalog.current_setting('dpsub.skipped') ORDER BY place
        LOOP
          IF setting.value IS NULL
              OR pg_catalog.current_setting(setting.name, true) IS DISTINCT FROM setting.value THEN
            PERFORM pg_catalog.set_config(setting.name, setting.value, true);
          END IF;
        END LOOP;
        PERFORM pg_catalog.set_config('dpsub.names', '', true);
      EXCEPTION WHEN query_canceled OR OTHERS THEN NULL;
      END $$;
      SELECT pg_catalog.current_setting('dpsub.names') = ''""";

  private SessionReplay() {}

  /** False if the server refuses one of the settings. */
  static boolean apply(Connection connection, Map<String, Optional<String>> settings)
      throws SQLException {
    String[] names =
        Stream.concat(
                FIRST.stream().filter(settings::containsKey), settings.keySet().stream().sorted())
            .distinct()
            .toArray(String[]::new);
    Object[] values =
        Stream.of(names)
            .map(name -> settings.getOrDefault(name, Optional.empty()).orElse(null))
            .toArray(String[]::new);
    try (PreparedStatement statement = connection.prepareStatement(APPLY)) {
      statement.setArray(1, connection.createArrayOf("text", names));
      statement.setArray(2, connection.createArrayOf("text", values));
      statement.setString(3, NOT_REPEATED);
      statement.setFetchSize(0);
      statement.execute();
      statement.getMoreResults();
      statement.getMoreResults();
      try (ResultSet applied = statement.getResultSet()) {
        return applied.next() && applied.getBoolean(1);
      }
    }
  }
}
