package io.dpsub.cli.ab;

import io.dpsub.workbench.ab.Connections;
import io.dpsub.workbench.ab.QueryRunner;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.sql.Connection;
import java.sql.SQLException;

/** One side of a query's measurement, with the runs that count. */
final class Contestant extends QueryRunner {
  final RunTimes sample = new RunTimes();

  Contestant(
      Connections connections, Connection connection, WorkloadQuery query, AbSettings settings)
      throws SQLException {
    super(connections, connection, query, settings.prepared(), settings.cap());
  }
}
