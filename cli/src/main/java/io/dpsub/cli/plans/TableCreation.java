package io.dpsub.cli.plans;

import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.Server;
import io.dpsub.stats.RelationName;
import io.dpsub.workbench.InputRefused;
import io.dpsub.workbench.plans.CreatedTable;
import java.sql.Connection;
import java.sql.SQLException;

/** {@code plans init}. It changes nothing that exists, and grants nothing itself. */
record TableCreation(Server server, Output output) {
  private static final String GRANTEE = "APP_LOGIN";

  void run() throws SQLException {
    RelationName name = server.options().planTable();
    if (name == null) {
      throw new InputRefused("init needs a table to create: --store table:SCHEMA.NAME");
    }
    CreatedTable table;
    try (Connection connection = server.connect()) {
      table = CreatedTable.init(connection, name, GRANTEE);
    }
    if (!table.secured()) {
      output.note(
          "Row security is off for " + table.table() + ": a login can read the rows of others");
    }
    if (output.json()) {
      output.printJson(table);
      return;
    }
    output
        .out()
        .println(
            table.created()
                ? "Created table " + table.table() + "."
                : "The table " + table.table() + " exists already.");
    output
        .out()
        .printf("Each login that is to use it needs these, with its name for %s:%n%n", GRANTEE);
    table.grants().forEach(grant -> output.out().println("  " + grant));
    output.out().printf("%nThen give the application dpsub.store=table:%s%n", table.table());
  }
}
