package io.dpsub.it.fuzz;

import io.dpsub.config.Options;
import io.dpsub.it.fuzz.shapes.ShapeTables;
import io.dpsub.it.outcome.ExpectedAnswer;
import io.dpsub.it.outcome.Outcome;
import io.dpsub.it.outcome.SentQuery;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.SessionContext;
import io.dpsub.stats.collect.StatisticsCollector;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One seed's tables, driver options and queries. */
final class Round {
  static final int QUERIES = 500;
  private static final int DRIFTS = 6;
  private static final int MAX_ROWS = 3000;

  /** Listing reads the catalog anew, which takes longer than all of a query's forms. */
  private static final int PERCENT_LISTED = 10;

  private static final List<String> STRAY_WORDS =
      List.of(
          "", "", "", ",", ")", "(", "AND", "ON", "JOIN", "LEFT", "CROSS", "OUTER", "NATURAL",
          "LATERAL", "AS", "WHERE", "NOT", "ON true", "1", "x");

  private final long seed;
  private final Dice dice;
  private final Generator generator;
  private final Connection plain;
  private final FormTrial.Setup setup;
  private final @Nullable DriverTrial driver;
  private final Set<String> shrunkKinds = new HashSet<>();
  private final Tally tally = new Tally();

  private Round(
      long seed,
      Dice dice,
      Generator generator,
      Connection plain,
      FormTrial.Setup setup,
      @Nullable DriverTrial driver) {
    this.seed = seed;
    this.dice = dice;
    this.generator = generator;
    this.plain = plain;
    this.setup = setup;
    this.driver = driver;
  }

  static Tally play(Campaign campaign, TestDatabase database, long seed, long queries)
      throws SQLException {
    Dice dice = new Dice(seed);
    Generator generator = Generator.of(campaign, seed, dice, caseless(database));
    database.execute(generator.script());
    String schema = "currentSchema=" + generator.schema();
    String settings =
        "options=-c jit=off -c max_parallel_workers_per_gather=0 -c compute_query_id=off"
            + " -c statement_timeout=";
    String[] options = {
      schema,
      settings + "60s",
      "dpsub.mode=always",
      "dpsub.rules=" + campaign.rules(),
      "dpsub.exhaustiveLimit=" + dice.pick("12", "12", "12", "3"),
      "dpsub.strategy=" + (dice.percent(90) ? "automatic" : "eliminate_cross_joins")
    };
    boolean autoCommit = dice.percent(70);
    try (Connection plain = database.connect(schema, settings + "500ms");
        StatisticsCollector statistics =
            StatisticsCollector.open(
                DatabaseIdentity.of(database.url(), new Properties()),
                database::connect,
                database.stateDir());
        Connection dpsub = campaign.thin() ? null : database.connectDpsub(options)) {
      if (dpsub != null) {
        dpsub.setAutoCommit(autoCommit);
      }
      // The last round may have left facts behind, such as that there is no citext.
      statistics.invalidate();
      Catalog catalog =
          statistics.catalog(new SessionContext(generator.schema(), null), Duration.ofMinutes(1));
      Options rules = Options.of(Map.of("dpsub.rules", campaign.rules()));
      return new Round(
              seed,
              dice,
              generator,
              plain,
              new FormTrial.Setup(campaign, catalog, rules),
              dpsub == null ? null : new DriverTrial(dpsub))
          .play(queries);
    } finally {
      database.execute("DROP SCHEMA " + generator.schema() + " CASCADE");
    }
  }

  private static ShapeTables.Caseless caseless(TestDatabase database) throws SQLException {
    try (Connection connection = database.connect()) {
      return new ShapeTables.Caseless(
          !Outcome.of(connection, "SELECT 'a' < 'b' COLLATE \"und-x-icu\"").failed(),
          !Outcome.of(connection, "SELECT 1 FROM pg_available_extensions WHERE name = 'citext'")
              .rows()
              .isEmpty());
    }
  }

  private Tally play(long queries) throws SQLException {
    while (tally.queries < queries) {
      playQuery();
    }
    if (driver != null && generator instanceof Generator.OfJoins joins) {
      for (int i = 0; i < DRIFTS; i++) {
        playDrift(driver, joins.world());
      }
    }
    return tally;
  }

  private void playQuery() throws SQLException {
    Specimen written = generator.next(dice.percent(40));
    Specimen specimen = !written.prepared() && dice.percent(3) ? damaged(written) : written;
    int trialSeed = dice.between(0, Integer.MAX_VALUE - 1);
    ExpectedAnswer expected = original(specimen);
    if (expected == null) {
      tally.tooCostly++;
      return;
    }
    tally.count(expected.outcome());
    Finding finding = examine(specimen, expected, null, trialSeed, tally);
    if (finding != null && !setup.campaign().isKnown(finding)) {
      report(specimen, finding, trialSeed);
    }
  }

  /** Null for a query that has too many rows or takes too long. */
  private @Nullable ExpectedAnswer original(Specimen specimen) {
    SentQuery query = specimen.query();
    Outcome outcome = Outcome.of(plain, query, MAX_ROWS);
    return outcome.rows().size() == MAX_ROWS || outcome.timedOut()
        ? null
        : new ExpectedAnswer(plain, query, outcome, specimen.choosesAmongEquals());
  }

  private @Nullable Finding examine(
      Specimen specimen,
      ExpectedAnswer expected,
      @Nullable String rule,
      int trialSeed,
      Tally counts)
      throws SQLException {
    FormTrial forms = new FormTrial(setup, expected, specimen.mayRaise(), trialSeed, counts);
    Finding finding = forms.run(rule);
    if (rule != null) {
      return finding;
    }
    if (finding == null && driver != null && trialSeed % 100 < PERCENT_LISTED) {
      finding = forms.runListed(driver.listedForms(expected));
    }
    return finding == null && driver != null
        ? driver.run(expected, forms.excusesFallback(), counts)
        : finding;
  }

  /** Changes tables between two runs of a query, so that the driver's catalog is stale. */
  private void playDrift(DriverTrial trial, World world) throws SQLException {
    Specimen specimen = generator.next(false);
    Drift drift = Drift.under(specimen.text().sql(), world, dice);
    ExpectedAnswer before = original(specimen);
    if (before == null) {
      return;
    }
    // The first run may meet what the last drift left stale; the second is then cached.
    trial.run(before, true, new Tally());
    trial.run(before, true, new Tally());
    try (Statement statement = plain.createStatement()) {
      statement.execute("SET statement_timeout = '5s'; " + drift.change());
      ExpectedAnswer after = original(specimen);
      Finding finding = after == null ? null : trial.run(after, true, new Tally());
      tally.drifted++;
      if (finding != null) {
        tally.failures.add(describe(specimen, finding) + "  after: " + drift.change() + "\n");
      }
      statement.execute(drift.undo());
    }
  }

  /** Drops or adds a word, if the server then refuses the text: a valid mutant may be costly. */
  private Specimen damaged(Specimen specimen) {
    List<String> words = new ArrayList<>(List.of(specimen.text().sql().split(" ")));
    int at = dice.between(1, words.size() - 1);
    String stray = dice.pick(STRAY_WORDS);
    words.set(at, stray.isEmpty() ? "" : stray + " " + words.get(at));
    String sql = String.join(" ", words);
    return Outcome.of(plain, "EXPLAIN " + sql).failed()
        ? specimen.with(Fragment.Kind.TEXT.of(sql))
        : specimen;
  }

  /** Shrinks and prints the round's first finding of each kind, and counts the rest. */
  private void report(Specimen specimen, Finding first, int trialSeed) {
    tally.findings.merge(first.kind(), 1L, Long::sum);
    if (!shrunkKinds.add(first.kind())) {
      return;
    }
    Finding[] last = {first};
    Fragment smallest =
        specimen
            .text()
            .shrink(
                candidate -> {
                  Finding finding = retry(specimen.with(candidate), first.rule(), trialSeed);
                  boolean same =
                      finding != null
                          && finding.kind().equals(first.kind())
                          && !setup.campaign().isKnown(finding);
                  last[0] = same ? finding : last[0];
                  return same;
                });
    tally.failures.add(describe(specimen.with(smallest), last[0]));
  }

  private @Nullable Finding retry(Specimen specimen, @Nullable String rule, int trialSeed) {
    try {
      ExpectedAnswer expected = original(specimen);
      return expected == null ? null : examine(specimen, expected, rule, trialSeed, new Tally());
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private String describe(Specimen specimen, Finding finding) {
    String sql = specimen.text().sql();
    return "%s in round %d%n  query:    %s%n  %s%n%s"
        .formatted(
            finding.kind(),
            seed,
            specimen.query(),
            finding.detail().replace(sql, "<query>"),
            definitions(sql));
  }

  private String definitions(String sql) {
    return generator
        .script()
        .lines()
        .filter(line -> line.matches("CREATE (TABLE|VIEW) .*") && sql.contains(line.split(" ")[2]))
        .map(line -> "  " + line.replace(" WITH (autovacuum_enabled = off)", "") + "\n")
        .collect(Collectors.joining());
  }
}
