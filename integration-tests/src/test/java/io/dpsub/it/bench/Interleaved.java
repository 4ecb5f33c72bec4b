package io.dpsub.it.bench;

import io.dpsub.monitor.Monitor;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;
import org.postgresql.jdbc.PgConnection;

/**
 * Two ways of doing the same work, timed in short alternating turns so that drift hits both alike.
 *
 * @param nativeMicros the median time of one call through pgjdbc
 * @param ratio the median over the turns of dpsub's time to pgjdbc's
 * @param extraMicros the same for their difference, for one call
 * @param extraCpuMicros the same for the calling thread's CPU time
 */
record Interleaved(double nativeMicros, double ratio, double extraMicros, double extraCpuMicros) {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  interface Work {
    void run(Connection connection) throws SQLException;
  }

  private record Turn(double wall, double cpu) {}

  /** Compares a connection with its own pgjdbc connection, so the server process is the same. */
  static void print(String name, Connection dpsub, int callsInTurn, Duration time, Work work)
      throws SQLException {
    long rewrites = Monitor.global().getRewritten();
    Interleaved result = measure(dpsub.unwrap(PgConnection.class), dpsub, callsInTurn, time, work);
    System.out.printf(
        "%-30s %s  (%d rewrites)%n", name, result, Monitor.global().getRewritten() - rewrites);
  }

  /** The first half of the time is spent warming up. */
  private static Interleaved measure(
      Connection bare, Connection dpsub, int callsInTurn, Duration time, Work work)
      throws SQLException {
    List<Turn> theirs = new ArrayList<>();
    List<Turn> ours = new ArrayList<>();
    for (long end = System.nanoTime() + time.toNanos(); System.nanoTime() < end; ) {
      ours.add(turn(dpsub, callsInTurn, work));
      theirs.add(turn(bare, callsInTurn, work));
      theirs.add(turn(bare, callsInTurn, work));
      ours.add(turn(dpsub, callsInTurn, work));
    }
    int turns = ours.size();
    return new Interleaved(
        median(turns, i -> theirs.get(i).wall()),
        median(turns, i -> ours.get(i).wall() / theirs.get(i).wall()),
        median(turns, i -> ours.get(i).wall() - theirs.get(i).wall()),
        median(turns, i -> ours.get(i).cpu() - theirs.get(i).cpu()));
  }

  private static double median(int turns, IntToDoubleFunction figure) {
    return StatUtils.percentile(
        IntStream.range(turns / 2, turns).mapToDouble(figure).toArray(), 50);
  }

  private static Turn turn(Connection connection, int calls, Work work) throws SQLException {
    long cpu = THREADS.getCurrentThreadCpuTime();
    long wall = System.nanoTime();
    for (int i = 0; i < calls; i++) {
      work.run(connection);
    }
    return new Turn(
        (System.nanoTime() - wall) / 1e3 / calls,
        (THREADS.getCurrentThreadCpuTime() - cpu) / 1e3 / calls);
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "pgjdbc %9.1f us  ratio %.3f  extra %7.1f us  extra CPU in the client %7.1f us",
        nativeMicros,
        ratio,
        extraMicros,
        extraCpuMicros);
  }
}
