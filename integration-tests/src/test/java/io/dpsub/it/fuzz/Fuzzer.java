package io.dpsub.it.fuzz;

import io.dpsub.it.fuzz.shapes.Shape;
import io.dpsub.it.fuzz.shapes.ShapeTables;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A round's number is its seed, so a run can be resumed, split, or repeated for one round. */
@Command(name = "Fuzzer", description = "Compares every form of random queries with the original.")
public final class Fuzzer implements Callable<Integer> {
  /** Each round leaves dead catalog rows, which slow the next down. */
  private static final int ROUNDS_PER_DATABASE = 40;

  private static final int QUERIES_PER_REPORT = 50_000;

  @Parameters(index = "0", paramLabel = "QUERIES")
  private long queries;

  @Parameters(index = "1", paramLabel = "FIRST_ROUND", defaultValue = "0")
  private long first;

  @Option(names = "--rules", description = "Only these rules, on the shapes that they act on.")
  private String rules = "all";

  @Option(names = "--shapes", split = ",", description = "Only these: ${COMPLETION-CANDIDATES}.")
  private List<Shape> shapes = List.of();

  @Option(
      names = "--thin",
      description = "Sample the forms that no rule makes, and skip the driver's connection.")
  private boolean thin;

  @Option(names = "--threads", description = "More than one needs --thin.")
  private int threads = 1;

  @Option(names = "--odd", description = "The percentage of statements whose text is varied.")
  private int percentOdd = Campaign.PERCENT_ODD;

  @Option(names = "--known", description = "Skip findings in which this expression is found.")
  private @Nullable Pattern known;

  @Option(names = "--tables", description = "Only print the SQL that creates FIRST_ROUND's tables.")
  private boolean tables;

  private Fuzzer() {}

  public static void main(String[] args) {
    System.exit(new CommandLine(new Fuzzer()).execute(args));
  }

  @Override
  public Integer call() throws InterruptedException, ExecutionException {
    if (threads < 1 || (threads > 1 && !thin)) {
      throw new CommandLine.ParameterException(
          new CommandLine(this), "--threads is 1, or more with --thin");
    }
    boolean everything = rules.equals("all") && shapes.isEmpty();
    List<Shape> aims = shapes.isEmpty() ? Shape.actedOnBy(List.of(rules.split(","))) : shapes;
    Campaign campaign = new Campaign(aims, everything, rules, thin, threads, percentOdd, known);
    if (tables) {
      System.out.print(
          Generator.of(campaign, first, new Dice(first), new ShapeTables.Caseless(true, true))
              .script());
      return 0;
    }
    Tally total = run(campaign, queries, first);
    List<String> idle =
        rules.equals("all") && !everything ? List.of() : total.neverFired(campaign.ruleNames());
    if (!idle.isEmpty()) {
      System.out.println("never fired: " + idle);
    }
    return total.failures.isEmpty() && idle.isEmpty() ? 0 : 1;
  }

  static Tally run(Campaign campaign, long queries, long first)
      throws InterruptedException, ExecutionException {
    Tally total = new Tally();
    AtomicLong played = new AtomicLong();
    Callable<Void> player =
        () -> {
          while (played.get() * Round.QUERIES < queries) {
            playInNewDatabase(campaign, queries, first, played, total);
          }
          return null;
        };
    ExecutorService players = Executors.newFixedThreadPool(campaign.threads());
    try {
      for (Future<Void> done : players.invokeAll(Collections.nCopies(campaign.threads(), player))) {
        done.get();
      }
    } finally {
      players.shutdown();
    }
    System.out.println("total: " + total);
    return total;
  }

  private static void playInNewDatabase(
      Campaign campaign, long queries, long first, AtomicLong played, Tally total)
      throws SQLException {
    try (TestDatabase database = TestServer.shared().createDatabase()) {
      for (int i = 0; i < ROUNDS_PER_DATABASE; i++) {
        long number = played.getAndIncrement();
        long left = queries - number * Round.QUERIES;
        if (left <= 0) {
          return;
        }
        Tally round = Round.play(campaign, database, first + number, Math.min(left, Round.QUERIES));
        synchronized (total) {
          round.failures.forEach(System.out::println);
          total.add(round);
          if (total.queries % QUERIES_PER_REPORT == 0) {
            System.out.println("after round " + (first + number) + ": " + total);
          }
        }
      }
    }
  }
}
