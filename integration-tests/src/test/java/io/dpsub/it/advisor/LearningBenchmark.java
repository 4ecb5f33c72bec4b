package io.dpsub.it.advisor;

import io.dpsub.advisor.Advisor;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TimedRuns;
import io.dpsub.monitor.Monitor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.FileUtils;
import org.apache.commons.math3.stat.StatUtils;

/**
 * {@code LearningBenchmark URL FILE...}: what learning gives and costs, beside pgjdbc. The URL is
 * pgjdbc's, and each file holds one query. {@code -Dparts=} chooses among:
 *
 * <ul>
 *   <li>for each file: {@code learn}, {@code streamed}, {@code first}, {@code stored}, and {@code
 *       insert}, which makes and drops a table in that database and is run only if it is named
 *   <li>on a throwaway server: {@code long} ({@code -Ditems=11000}) and {@code unimprovable}
 *       ({@code -Druns=1000})
 * </ul>
 */
public final class LearningBenchmark {
  private static final List<String> PARTS =
      List.of(
          System.getProperty("parts", "learn,streamed,first,stored,long,unimprovable").split(","));
  private static final String CHILD = "--first-run";
  private static final String TARGET = "dpsub_benchmark_target";
  private static final int FETCH_SIZE = 100;
  private static final int REPEATS = 3;
  private static final Monitor MONITOR = Monitor.global();

  private final Path states = Files.createTempDirectory("dpsub-benchmark-");
  private final String url;

  private LearningBenchmark(String url) throws IOException {
    this.url = url;
  }

  public static void main(String[] args) throws Exception {
    if (args.length == 0) {
      System.err.println("usage: LearningBenchmark URL FILE...");
      System.exit(2);
    } else if (args[0].equals(CHILD)) {
      try (TimedRuns runs = new TimedRuns(args[1], args[2], 0)) {
        System.out.println(runs.run() + " " + runs.answer + " " + MONITOR.getAnsweredByRewrite());
      }
      return;
    }
    LearningBenchmark benchmark = new LearningBenchmark(args[0]);
    try {
      for (String file : List.of(args).subList(1, args.length)) {
        System.out.println(Path.of(file).getFileName());
        benchmark.measure(Files.readString(Path.of(file)).strip().replaceFirst(";$", ""));
      }
      if (PARTS.contains("long")) {
        longStatement();
      }
      if (PARTS.contains("unimprovable")) {
        unimprovable(Integer.getInteger("runs", 1000));
      }
    } finally {
      FileUtils.deleteQuietly(benchmark.states.toFile());
    }
  }

  /** Learning comes first in any case, which also warms this JVM. */
  private void measure(String sql) throws Exception {
    String learned = withEmptyState();
    gain("learn", learned, sql, 0);
    if (PARTS.contains("streamed")) {
      gain("streamed", withEmptyState(), sql, FETCH_SIZE);
    }
    if (PARTS.contains("first")) {
      firstRun(sql, true);
      firstRun(sql, false);
    }
    if (PARTS.contains("stored")) {
      newJvm(learned, sql);
    }
    if (PARTS.contains("insert")) {
      execute("CREATE TABLE " + TARGET + " AS " + sql + " WITH NO DATA");
      try {
        gain("insert", withEmptyState(), "INSERT INTO " + TARGET + " " + sql, 0);
      } finally {
        execute("DROP TABLE " + TARGET);
      }
    }
  }

  private void gain(String part, String dpsubUrl, String sql, int fetchSize) throws Exception {
    try (TimedRuns theirs = new TimedRuns(url, sql, fetchSize);
        TimedRuns ours = new TimedRuns(dpsubUrl, sql, fetchSize)) {
      double original = theirs.median();
      int first = ours.learn();
      double winner = ours.median();
      String from = first == 0 ? "no winner" : "winner from run " + first;
      print(part, original, winner, theirs.answer == ours.answer, from);
    }
  }

  /** Nothing is stored, but other statements may have had the same tables looked up. */
  private void firstRun(String sql, boolean coldCatalog) throws Exception {
    try (TimedRuns theirs = new TimedRuns(url, sql, 0)) {
      double[] times = new double[REPEATS];
      boolean equal = true;
      double original = theirs.median();
      long rescues = MONITOR.getRescues();
      for (int i = 0; i < REPEATS; i++) {
        try (TimedRuns ours = new TimedRuns(withEmptyState(), sql, 0)) {
          if (coldCatalog) {
            ours.connection.unwrap(Advisor.class).invalidate();
          }
          times[i] = ours.run();
          equal &= theirs.answer == ours.answer;
        }
        Advisor.awaitBackgroundWork(Duration.ofMinutes(1));
      }
      String rescued =
          (MONITOR.getRescues() - rescues)
              + " of "
              + REPEATS
              + " rescued, catalog "
              + (coldCatalog ? "cold" : "in memory");
      print("first", original, StatUtils.percentile(times, 50), equal, rescued);
    }
  }

  private void newJvm(String dpsubUrl, String sql) throws IOException {
    double[][] times = new double[2][REPEATS];
    Set<String> answers = new HashSet<>();
    int rewritten = 0;
    for (int i = 0; i < REPEATS; i++) {
      for (int driver = 0; driver < 2; driver++) {
        List<String> lines =
            NewJvm.run(
                LearningBenchmark.class, List.of(), CHILD, driver == 0 ? url : dpsubUrl, sql);
        String[] words = lines.get(lines.size() - 1).split(" ");
        times[driver][i] = Double.parseDouble(words[0]);
        answers.add(words[1]);
        rewritten += Integer.parseInt(words[2]);
      }
    }
    print(
        "stored",
        StatUtils.percentile(times[0], 50),
        StatUtils.percentile(times[1], 50),
        answers.size() == 1,
        "the winner answered in " + rewritten + " of " + REPEATS + " new JVMs");
  }

  /** The written order makes the square of the items in rows; the best reads 1.5 million. */
  private static void longStatement() throws Exception {
    try (TestDatabase database = Pairs.create()) {
      database.execute(
          """
          INSERT INTO item SELECT g, 0 FROM generate_series(5000, 5000 + %d) g;
          INSERT INTO pair SELECT 0, 0, 500 FROM generate_series(1, 1500000);
          ANALYZE item, pair"""
              .formatted(Integer.getInteger("items", 11_000)));
      try (TimedRuns warming =
          new TimedRuns(database.dpsubUrl(), Pairs.COUNT + "100 AND a.id > 0", 0)) {
        warming.run();
      }
      Advisor.awaitBackgroundWork(Duration.ofMinutes(1));
      try (TimedRuns theirs = new TimedRuns(database.url(), Pairs.COUNT + 100, 0);
          TimedRuns ours = new TimedRuns(database.dpsubUrl(), Pairs.COUNT + 100, 0)) {
        double original = theirs.run();
        ours.connection.unwrap(Advisor.class).invalidate();
        double first = ours.run();
        System.out.println("a long statement's first run");
        String plan = "its plan takes %.0f ms".formatted(ours.run());
        print("long", original, first, theirs.answer == ours.answer, plan);
      }
    }
  }

  /** The calls alternate, and the evaluator runs beside whichever is under way. */
  private static void unimprovable(int runs) throws Exception {
    String sql =
        "SELECT count(*) FROM pair p JOIN item a ON a.id = p.first JOIN item b ON b.shelf = a.shelf WHERE b.id + p.score > 0";
    try (TestDatabase database = Pairs.create();
        TimedRuns theirs = new TimedRuns(database.url(), sql, 0);
        TimedRuns ours = new TimedRuns(database.dpsubUrl(), sql, 0)) {
      double[][] times = new double[2][runs];
      double side = MONITOR.getSideConnectionMillis();
      long rewritten = MONITOR.getRewritten() + MONITOR.getRescues();
      for (int i = 0; i < 2 * runs; i++) {
        int driver = (i + i / 2) % 2;
        times[driver][i / 2] = (driver == 0 ? theirs : ours).run();
      }
      ours.awaitEvaluator();
      double share = (MONITOR.getSideConnectionMillis() - side) / StatUtils.sum(times[1]);
      System.out.println("a statement that nothing improves, " + runs + " runs");
      print(
          "mean",
          StatUtils.mean(times[0]),
          StatUtils.mean(times[1]),
          theirs.answer == ours.answer,
          "side time %.1f%% of its own, %d runs rewritten or cancelled"
              .formatted(100 * share, MONITOR.getRewritten() + MONITOR.getRescues() - rewritten));
    }
  }

  private static void print(String part, double theirs, double ours, boolean equal, String note) {
    System.out.printf(
        "  %-9s pgjdbc %9.2f ms  dpsub %9.2f ms  %7.3fx  saves %7.1f ms  %s%s%n",
        part, theirs, ours, theirs / ours, theirs - ours, note, equal ? "" : "  ANSWERS DIFFER");
  }

  private String withEmptyState() throws IOException {
    return url.replace("jdbc:", "jdbc:dpsub:")
        + (url.contains("?") ? "&" : "?")
        + "dpsub.stateDir="
        + Files.createTempDirectory(states, "");
  }

  private void execute(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
