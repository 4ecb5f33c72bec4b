package io.dpsub.it.server;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.dpsub.cli.server.PostgresBinaries;
import io.dpsub.cli.server.ThrowawayServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A coordinator and two workers on loopback, which last until the JVM exits. The property {@value
 * #PROPERTY} names the bin directory of a PostgreSQL that has Citus. Tables get four shards.
 */
public final class CitusCluster {
  private static final String PROPERTY = "dpsub.test.citus";
  private static final String DATABASE = "postgres";
  private static final String APPLICATION = "application";

  private static @Nullable CitusCluster shared;

  private final List<ThrowawayServer> nodes = new ArrayList<>();

  private CitusCluster(Path bin) throws IOException, SQLException {
    try (ThrowawayServer template =
        ThrowawayServer.start(
            PostgresBinaries.in(bin),
            "shared_preload_libraries=citus",
            "citus.enable_statistics_collection=off",
            "citus.node_conninfo=sslmode=disable",
            "citus.shard_count=4",
            "autovacuum=off")) {
      template.stop();
      for (int node = 0; node < 3; node++) {
        nodes.add(template.startCopy());
        superuser(node)
            .execute(
                """
                CREATE EXTENSION citus; CREATE ROLE %1$s LOGIN PASSWORD '%2$s';
                ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO PUBLIC;
                INSERT INTO pg_dist_authinfo
                VALUES (0, current_user, 'password=%2$s'), (0, '%1$s', 'password=%2$s')"""
                    .formatted(APPLICATION, template.password()));
      }
    }
    for (ThrowawayServer worker : nodes.subList(1, 3)) {
      superuser(0)
          .execute(
              "SELECT citus_add_node('%s', %d)".formatted(ThrowawayServer.HOST, worker.port()));
    }
  }

  /** Skips the test if no Citus was named. */
  public static synchronized CitusCluster shared() throws IOException, SQLException {
    String bin = System.getProperty(PROPERTY, "");
    assumeFalse(
        bin.isEmpty(), "needs Citus: set -D" + PROPERTY + " to its PostgreSQL's bin directory");
    if (shared == null) {
      shared = new CitusCluster(Path.of(bin));
    }
    return shared;
  }

  /** Node 0 is the coordinator. */
  public ThrowawayServer node(int number) {
    return nodes.get(number);
  }

  public DatabaseAccess superuser(int node) {
    return new DatabaseAccess(new Login(node(node).url(DATABASE)), Path.of("target", "no-state"));
  }

  /** A role on the coordinator that may read all tables, and nothing more. */
  public DatabaseAccess application(Path stateDir) {
    return application(0, stateDir);
  }

  /** The same role on any node. */
  public DatabaseAccess application(int node, Path stateDir) {
    return new DatabaseAccess(superuser(node).login.as(APPLICATION, node(0).password()), stateDir);
  }
}
