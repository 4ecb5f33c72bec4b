package io.dpsub.cli.server;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/**
 * A PostgreSQL in a temporary directory. It listens on loopback alone, asks for a random password,
 * and is stopped and deleted on {@link #close} or when the JVM exits.
 */
public final class ThrowawayServer implements Closeable {
  public static final String HOST = "127.0.0.1";
  public static final String USER = "postgres";

  private static final List<String> DEFAULT_SETTINGS =
      List.of(
          "listen_addresses=" + HOST,
          "unix_socket_directories=",
          "fsync=off",
          "full_page_writes=off");

  private final PostgresBinaries binaries;
  private final String password;
  private final int port = freePort();
  private final Path home = Files.createTempDirectory("dpsub-server-");
  private final Path data = home.resolve("data");

  private ThrowawayServer(PostgresBinaries binaries, String password) throws IOException {
    this.binaries = binaries;
    this.password = password;
  }

  /** Starts the server that {@link PostgresBinaries#find} gives. */
  public static ThrowawayServer start(String... settings) throws IOException {
    return start(PostgresBinaries.find(), settings);
  }

  /** Starts a server with these settings, each written {@code name=value} without quotes. */
  public static ThrowawayServer start(PostgresBinaries binaries, String... settings)
      throws IOException {
    ThrowawayServer server = new ThrowawayServer(binaries, UUID.randomUUID().toString());
    server.create(server::initialize, settings);
    return server;
  }

  /** Starts a hot standby that streams from this server, which is restarted to copy its files. */
  public synchronized ThrowawayServer startStandby() throws IOException {
    ThrowawayServer standby = new ThrowawayServer(binaries, password);
    standby.create(
        () -> {
          stop();
          copyTo(standby);
          resume();
          ServerAccount.give(Files.createFile(standby.data.resolve("standby.signal")));
        },
        "primary_conninfo=host=%s port=%s user=%s password=%s"
            .formatted(HOST, port, USER, password));
    return standby;
  }

  /** Starts a server on a copy of this stopped one's files, which is quicker than initdb. */
  public synchronized ThrowawayServer startCopy(String... settings) throws IOException {
    ThrowawayServer copy = new ThrowawayServer(binaries, password);
    copy.create(() -> copyTo(copy), settings);
    return copy;
  }

  private void copyTo(ThrowawayServer other) throws IOException {
    ServerAccount.run(home, "cp", "-Rp", data.toString(), other.data.toString());
  }

  public int port() {
    return port;
  }

  public String password() {
    return password;
  }

  /** A pgjdbc URL for the superuser. It holds the password, so it is not for printing. */
  public String url(String database) {
    return "jdbc:postgresql://%s:%s/%s?user=%s&password=%s"
        .formatted(HOST, port, database, USER, password);
  }

  /** What the server has logged so far. */
  public String log() throws IOException {
    return new String(Files.readAllBytes(home.resolve("log")), StandardCharsets.UTF_8);
  }

  /** Ends every session and stops the server, keeping its data for {@link #resume}. */
  public synchronized void stop() throws IOException {
    control("stop", "--mode=fast");
  }

  public synchronized void resume() throws IOException {
    try {
      control("start", "--log=" + home.resolve("log"));
    } catch (IOException e) {
      throw new IOException("PostgreSQL did not start: " + log().strip(), e);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    try {
      if (Files.exists(data.resolve("postmaster.pid"))) {
        control("stop", "--mode=immediate");
      }
    } finally {
      if (Files.exists(home)) {
        PathUtils.deleteDirectory(home);
      }
      ExitCleanup.remove(this);
    }
  }

  private synchronized void create(DataFiller filler, String... settings) throws IOException {
    ExitCleanup.add(this);
    try {
      ServerAccount.give(home);
      filler.fill();
      configure(settings);
      resume();
    } catch (IOException | RuntimeException e) {
      try {
        close();
      } catch (IOException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw e;
    }
  }

  private void initialize() throws IOException {
    Path passwordFile = Files.writeString(home.resolve("password"), password);
    ServerAccount.give(passwordFile);
    ServerAccount.run(
        home,
        binaries.program("initdb"),
        "--pgdata=" + data,
        "--username=" + USER,
        "--pwfile=" + passwordFile,
        "--auth=scram-sha-256",
        "--encoding=UTF8",
        "--no-locale",
        "--no-sync");
  }

  private void configure(String... settings) throws IOException {
    List<String> lines =
        Stream.of(DEFAULT_SETTINGS, List.of("port=" + port), List.of(settings))
            .flatMap(List::stream)
            .map(ThrowawayServer::configurationLine)
            .toList();
    Files.write(data.resolve("postgresql.conf"), lines, StandardOpenOption.APPEND);
  }

  private static String configurationLine(String setting) {
    String[] parts = setting.split("=", 2);
    if (parts.length < 2) {
      throw new IllegalArgumentException("expected name=value, not " + setting);
    }
    return parts[0] + " = '" + parts[1].replace("\\", "\\\\").replace("'", "''") + "'";
  }

  private void control(String action, String option) throws IOException {
    ServerAccount.run(
        home, binaries.program("pg_ctl"), action, option, "--wait", "--pgdata=" + data);
  }

  /** A loopback port that nothing listens on just now. */
  public static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private interface DataFiller {
    void fill() throws IOException;
  }
}
