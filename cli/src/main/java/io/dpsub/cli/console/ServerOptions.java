package io.dpsub.cli.console;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every subcommand that needs a server. */
public final class ServerOptions {
  @Option(
      names = "--url",
      required = true,
      paramLabel = "URL",
      description =
          "jdbc:postgresql://HOST:PORT/DB, with or without 'dpsub:', or postgresql://USER@HOST/DB."
              + " The password comes from PGPASSWORD, ~/.pgpass or the URL.")
  private String url;

  @Option(
      names = {"-U", "--user"},
      paramLabel = "ROLE",
      description = "The role to log in as. Default: the URL's, PGUSER, or your login name.")
  private @Nullable String user;

  @Option(
      names = "--state-dir",
      paramLabel = "DIR",
      description = "Where statistics and verified plans are kept. Default: the driver's.")
  private @Nullable Path stateDir;

  @Option(
      names = "--store",
      paramLabel = "STORE",
      description = "Where plans are kept: files, or table:SCHEMA.NAME. Default: the driver's.")
  private @Nullable String store;

  public Server server() {
    Server server = Server.of(url, System.getenv());
    if (user != null) {
      server = server.with("user", user);
    }
    if (stateDir != null) {
      server = server.with("dpsub.stateDir", stateDir.toString());
    }
    if (store != null) {
      server = server.with("dpsub.store", store);
    }
    // A bad option is bad input, and should not surface later as a failure to connect.
    server.options();
    return server;
  }
}
