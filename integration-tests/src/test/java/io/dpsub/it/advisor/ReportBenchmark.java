package io.dpsub.it.advisor;

import io.dpsub.it.server.TimedRuns;
import io.dpsub.pin.Errors;
import io.dpsub.sql.text.Script;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;

/**
 * {@code ReportBenchmark URL FILE...}: what a report gains by its fifth run, under a timeout of 20
 * s. The URL is pgjdbc's, with a question mark. The evaluator finishes between the runs, and they
 * end early at a gain of 50x. A run that times out counts as 20 s.
 */
public final class ReportBenchmark {
  private static final int RUNS = 5;
  private static final int CAP_MILLIS = 20_000;
  private static final int ENOUGH = 50;

  private ReportBenchmark() {}

  public static void main(String[] args) throws Exception {
    String url = args[0] + "&options=-c%20statement_timeout=" + CAP_MILLIS;
    Path state = Files.createTempDirectory("dpsub-benchmark-");
    String dpsubUrl = url.replace("jdbc:", "jdbc:dpsub:") + "&dpsub.stateDir=" + state;
    double logarithms = 0;
    for (String file : List.of(args).subList(1, args.length)) {
      logarithms += Math.log(gain(url, dpsubUrl, Path.of(file)));
    }
    System.out.printf("Geometric mean %.2fx%n", Math.exp(logarithms / (args.length - 1)));
    FileUtils.deleteQuietly(state.toFile());
  }

  private static double gain(String url, String dpsubUrl, Path file) throws Exception {
    String sql = Script.statements(Files.readString(file)).get(0);
    try (TimedRuns theirs = new TimedRuns(url, sql, 0);
        TimedRuns ours = new TimedRuns(dpsubUrl, sql, 0)) {
      double original = capped(theirs);
      original = original < CAP_MILLIS ? Math.min(original, capped(theirs)) : original;
      List<Long> times = new ArrayList<>();
      double last = capped(ours);
      for (times.add(Math.round(last)); times.size() < RUNS && last * ENOUGH > original; ) {
        ours.awaitEvaluator();
        last = capped(ours);
        times.add(Math.round(last));
      }
      System.out.printf(
          "%-10s pgjdbc %6.0f ms %7.2fx  runs %s  %s  %s%n",
          file.getFileName(),
          original,
          original / last,
          times,
          original == CAP_MILLIS
              ? "unchecked"
              : theirs.answer == ours.answer ? "same" : "DIFFERENT",
          ours.recipe().rules());
      return original / last;
    }
  }

  private static double capped(TimedRuns runs) throws SQLException {
    try {
      return runs.run();
    } catch (SQLException e) {
      if (!Errors.isCancel(e)) {
        throw e;
      }
      return CAP_MILLIS;
    }
  }
}
