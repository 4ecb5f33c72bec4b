package io.dpsub.it.clients;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.dpsub.cli.server.ThrowawayServer;
import io.dpsub.it.server.TestDatabase;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A PgBouncer in transaction mode. */
public final class PgBouncer implements AutoCloseable {
  private static final String CONFIGURATION =
      """
      [databases]
      * = host=%s port=%s
      [pgbouncer]
      listen_addr = 127.0.0.1
      listen_port = %s
      unix_socket_dir =
      auth_type = scram-sha-256
      auth_file = %s
      pool_mode = transaction
      default_pool_size = %s
      ignore_startup_parameters = extra_float_digits
      log_connections = 0
      log_disconnections = 0
      """;

  private final int port = ThrowawayServer.freePort();
  private final Process process;

  /** Its clients all share one server connection. */
  public PgBouncer(TestDatabase database, Path directory) throws IOException {
    this(database, directory, 1);
  }

  /** Skips the test if PgBouncer is not installed. */
  public PgBouncer(TestDatabase database, Path directory, int poolSize) throws IOException {
    Optional<Path> program =
        Stream.of((System.getenv("PATH") + ":/usr/sbin").split(File.pathSeparator))
            .map(folder -> Path.of(folder, "pgbouncer"))
            .filter(Files::isExecutable)
            .findFirst();
    assumeTrue(program.isPresent(), "pgbouncer is not installed");
    assumeTrue(!database.password().isEmpty(), "the server's URL has no password to share");

    Path users = directory.resolve("users.txt");
    Files.writeString(users, "\"%s\" \"%s\"\n".formatted(database.user(), database.password()));
    String settings =
        CONFIGURATION.formatted(database.host(), database.port(), port, users, poolSize);
    boolean root = System.getProperty("user.name").equals("root");
    Path file =
        Files.writeString(
            directory.resolve("pgbouncer.ini"), settings + (root ? "user = nobody\n" : ""));
    process =
        new ProcessBuilder(program.get().toString(), file.toString())
            .redirectErrorStream(true)
            .start();
    awaitStart();
  }

  public String address() {
    return "127.0.0.1:" + port;
  }

  private void awaitStart() throws IOException {
    BufferedReader log = process.inputReader();
    List<String> lines = new ArrayList<>();
    for (String line = log.readLine(); line != null; line = log.readLine()) {
      if (line.contains("process up")) {
        return;
      }
      lines.add(line);
    }
    throw new IOException("PgBouncer did not start: " + lines);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
