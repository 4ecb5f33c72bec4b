package io.dpsub.cli.console;

/** What the command tells a script. */
public final class ExitCode {
  public static final int OK = 0;

  /** The work could not be done, or some query failed. */
  public static final int FAILED = 1;

  /** A wrong option, a missing file, or input that is refused. */
  public static final int BAD_INPUT = 2;

  /** The server is unreachable or refused the login. */
  public static final int NO_SERVER = 3;

  public static final int DIFFERENT_ANSWER = 4;

  /** Some query was slower, and the caller asked to fail on that. */
  public static final int SLOWER = 5;

  public static final int INTERRUPTED = 130;

  private ExitCode() {}
}
