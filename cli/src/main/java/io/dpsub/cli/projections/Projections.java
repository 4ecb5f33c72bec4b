package io.dpsub.cli.projections;

import io.dpsub.cli.console.CommandException;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Messages;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.Server;
import io.dpsub.stats.ProjectionDefinition;
import io.dpsub.workbench.InputRefused;
import io.dpsub.workbench.Interruption;
import io.dpsub.workbench.Rows;
import io.dpsub.workbench.projection.ProjectionQuery;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The projections of one database. Nothing here keeps a writer waiting for over 100 ms at a time.
 */
final class Projections {
  private static final int TRIES = 50;
  private static final long PAUSE_MILLIS = 200;

  private static final String NAMES =
      """
      SELECT left(proname, -7), obj_description(to_regclass(format('dpsub.%I', left(proname, -7))), 'pg_class'),
        pg_has_role(proowner, 'USAGE')
      FROM pg_proc WHERE pronamespace = to_regnamespace('dpsub') AND proname ~ '^[a-z0-9_]+__parts$' AND prosecdef
        AND pronargs = 0
      ORDER BY 1""";

  private static final String STATES =
      """
      SELECT count(*) FILTER (WHERE covered), count(*),
        coalesce(min(problem) FILTER (WHERE problem LIKE 'the column %'), min(problem)),
        count(*) FILTER (WHERE NOT covered AND problem IS NULL), every(armed OR problem IS NOT NULL),
        pg_total_relation_size('dpsub.NAME__rows') + coalesce(pg_total_relation_size(to_regclass('dpsub.NAME__changes')), 0)
      FROM dpsub.NAME__parts()""";

  private final Server server;
  private final Connection connection;
  private final Interruption interruption;
  private final Output output;

  /**
   * One line of the list.
   *
   * @param format 0 if it is not known
   * @param unmerged null for a role that does not own it
   * @param waiting how many parts {@code maintain} could build
   */
  record Listed(
      String name,
      int format,
      @Nullable String query,
      long bytes,
      @Nullable Long unmerged,
      boolean fresh,
      int covered,
      int parts,
      int waiting,
      @Nullable String why) {}

  Projections(Server server, Connection connection, Interruption interruption, Output output) {
    this.server = server;
    this.output = output;
    this.connection = connection;
    this.interruption = interruption;
  }

  List<Listed> list() throws SQLException {
    return Rows.of(
        connection, NAMES, row -> describe(row.getString(1), row.getString(2), row.getBoolean(3)));
  }

  Optional<Listed> find(String name) throws SQLException {
    return list().stream().filter(each -> each.name.equals(name)).findFirst();
  }

  private Listed describe(String name, @Nullable String comment, boolean owned)
      throws SQLException {
    Optional<ProjectionDefinition> definition = ProjectionDefinition.parse(comment);
    String query = definition.map(ProjectionDefinition::query).orElse(null);
    int format = definition.map(ProjectionDefinition::format).orElse(0);
    try {
      Long unmerged =
          owned && format > 0
              ? Rows.of(
                      connection,
                      "SELECT count(*) FROM dpsub."
                          + name
                          + (format == 1 ? "__rows WHERE NOT merged" : "__changes"),
                      row -> row.getLong(1))
                  .get(0)
              : null;
      return Rows.of(
              connection,
              STATES.replace("NAME", name),
              row -> {
                String why =
                    query == null
                        ? "its view has no definition in a format that this version knows"
                        : row.getInt(4) == 0
                            ? row.getString(3)
                            : row.getBoolean(5)
                                ? "the table has changed since it was built"
                                : "its trigger is missing or disabled";
                return new Listed(
                    name,
                    format,
                    query,
                    row.getLong(6),
                    unmerged,
                    why == null,
                    row.getInt(1),
                    row.getInt(2),
                    row.getInt(4),
                    why);
              })
          .get(0);
    } catch (SQLException damaged) {
      return new Listed(name, format, query, 0, null, false, 0, 0, 0, Messages.of(damaged));
    }
  }

  /** Leaves nothing behind unless every part that can be built is. */
  void create(String name, ProjectionQuery query) throws SQLException, InterruptedException {
    if (find(name).isPresent()) {
      throw new InputRefused("the projection " + name + " exists already");
    }
    connection.setAutoCommit(false);
    try {
      Rows.execute(
          connection,
          "SET LOCAL search_path = pg_catalog, pg_temp;" + InstallScript.of(name, query));
      try (CreationGuard guard = new CreationGuard(server, connection, name)) {
        guard.start();
        build(name, guard);
      }
    } finally {
      if (!connection.isClosed() && !connection.getAutoCommit()) {
        connection.rollback();
        connection.setAutoCommit(true);
      }
    }
  }

  private void build(String name, CreationGuard guard) throws SQLException, InterruptedException {
    try {
      connection.setAutoCommit(true);
      maintain(name);
      Listed built = find(name).orElseThrow();
      if (built.covered == 0 && !built.fresh) {
        throw ProjectionQuery.refusal("it cannot be built:", "" + built.why);
      }
      guard.dismiss();
    } catch (SQLException | RuntimeException | InterruptedException e) {
      interruption.awaitCleanUp();
      try {
        guard.undo(
            () ->
                output.note(
                    Messages.of(e)
                        + "; removing "
                        + name
                        + " once no transaction holds a lock on its table"));
      } catch (SQLException kept) {
        throw new CommandException(
            ExitCode.FAILED,
            "%s; %s is left half built (%s): maintain it or drop it"
                .formatted(Messages.of(e), name, Messages.of(kept)));
      }
      throw e;
    }
  }

  /** Merges, and builds what is stale. It tries again while locks are in the way. */
  void maintain(String name) throws SQLException, InterruptedException {
    for (int tries = 1; ; tries++) {
      boolean gaveWay = false;
      try (Statement call = connection.createStatement()) {
        interruption.watch(call);
        call.execute("CALL dpsub.maintain('" + name + "')");
        for (SQLWarning each = call.getWarnings(); each != null; each = each.getNextWarning()) {
          if (("" + each.getMessage()).contains(") failed: ")) {
            throw new CommandException(ExitCode.FAILED, Messages.of(each));
          }
          gaveWay |= ("" + each.getMessage()).endsWith("gave way to a lock");
        }
      }
      if (!gaveWay && find(name).map(Listed::waiting).orElse(0) == 0) {
        return;
      } else if (tries == TRIES) {
        throw new CommandException(
            ExitCode.FAILED,
            name + " was not maintained: a long transaction holds a lock on its table; try again");
      }
      Thread.sleep(PAUSE_MILLIS);
    }
  }

  boolean mayMaintain(String name) throws SQLException {
    return Rows.holds(
        connection,
        "SELECT has_function_privilege(to_regproc(?), 'EXECUTE')",
        "dpsub." + name + "__maintain");
  }

  /** After a column has changed its type. Whoever could maintain it still can. */
  void recreate(String name, ProjectionQuery query) throws SQLException, InterruptedException {
    if (!Rows.holds(connection, "SELECT has_schema_privilege('dpsub', 'CREATE')")) {
      throw new InputRefused("creating it anew needs CREATE on the schema dpsub");
    }
    String routine = "dpsub." + name + "__maintain";
    List<String> grantees =
        Rows.of(
            connection,
            "SELECT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END FROM pg_proc, aclexplode(proacl) WHERE oid = ?::regproc",
            row -> row.getString(1),
            routine);
    drop(name);
    create(name, query);
    for (String grantee : grantees) {
      Rows.execute(connection, "GRANT EXECUTE ON FUNCTION " + routine + " TO " + grantee);
    }
  }

  void drop(String name) throws SQLException {
    Rows.execute(
        connection,
        SqlTemplates.fill(
            "drop", Map.of("name", name, "tries", TRIES, "pauseMillis", PAUSE_MILLIS)));
  }
}
