package io.dpsub.pin;

import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * Which running server, database and login a connection has reached. A URL does not tell: a list of
 * hosts, a proxy or a routing data source may lead anywhere.
 *
 * @param key when the server started, and the OIDs of the database and of the login role
 */
public record ServerIdentity(String key, boolean inRecovery) {
  /** Two select items, for {@link #of}. SET SESSION AUTHORIZATION does not change them. */
  public static final String COLUMNS =
      """
      (SELECT pg_catalog.concat_ws(' ', extract(epoch FROM pg_catalog.pg_postmaster_start_time()),
          datid, usesysid)
        FROM pg_catalog.pg_stat_get_activity(pg_catalog.pg_backend_pid())) AS server_key,
      pg_catalog.pg_is_in_recovery() AS in_recovery""";

  public static ServerIdentity of(ResultSet row) throws SQLException {
    return new ServerIdentity(row.getString("server_key"), row.getBoolean("in_recovery"));
  }
}
