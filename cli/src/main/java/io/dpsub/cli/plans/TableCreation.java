package io.dpsub.cli.plans;

import io.dpsub.advisor.store.SharedTable;
import io.dpsub.cli.console.CommandException;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.Server;
import io.dpsub.stats.RelationName;
import io.dpsub.workbench.InputRefused;
import io.dpsub.workbench.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** {@code plans init}. It changes nothing that exists, and grants nothing itself. */
record TableCreation(Server server, Output output) {
  private static final String GRANTEE = "APP_LOGIN";

  private record Result(String table, boolean created, List<String> grants) {}

  void run() throws SQLException {
    RelationName name = server.options().planTable();
    if (name == null) {
      throw new InputRefused("init needs a table to create: --store table:SCHEMA.NAME");
    }
    SharedTable table = new SharedTable(name);
    boolean created;
    try (Connection connection = server.connect()) {
      connection.setAutoCommit(false);
      created = !Rows.holds(connection, "SELECT to_regclass(?) IS NOT NULL", table.toString());
      if (created) {
        create(connection, table);
      } else {
        inspect(connection, table);
      }
      connection.commit();
    }
    List<String> grants = table.grants(GRANTEE).stream().map(grant -> grant + ";").toList();
    if (output.json()) {
      output.printJson(new Result(table.toString(), created, grants));
      return;
    }
    output
        .out()
        .println(
            created
                ? "Created " + table.place() + "."
                : "The " + table.place() + " exists already.");
    output
        .out()
        .printf("Each login that is to use it needs these, with its name for %s:%n%n", GRANTEE);
    grants.forEach(grant -> output.out().println("  " + grant));
    output.out().printf("%nThen give the application dpsub.store=table:%s%n", table);
  }

  private static void create(Connection connection, SharedTable table) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      // IF NOT EXISTS would ask for the right to create schemas even if it exists.
      if (!Rows.holds(connection, "SELECT to_regnamespace(?) IS NOT NULL", table.schema())) {
        statement.execute("CREATE SCHEMA " + table.schema());
      }
      for (String sql : table.definition()) {
        statement.execute(sql);
      }
    }
  }

  private void inspect(Connection connection, SharedTable table) throws SQLException {
    String columns =
        """
        SELECT array_agg(attname::text) @> '{login,id,format,decided,written,plans}'
        FROM pg_attribute WHERE attrelid = to_regclass(?)""";
    if (!Rows.holds(connection, columns, table.toString())) {
      throw new CommandException(ExitCode.FAILED, table + " exists, and is not a table of plans");
    }
    String secured = "SELECT relrowsecurity FROM pg_class WHERE oid = to_regclass(?)";
    if (!Rows.holds(connection, secured, table.toString())) {
      output.note("Row security is off for " + table + ": a login can read the rows of others");
    }
  }
}
