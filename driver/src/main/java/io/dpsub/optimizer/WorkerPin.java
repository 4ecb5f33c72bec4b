package io.dpsub.optimizer;

import io.dpsub.stats.Witness;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The statements around a form that Citus plans. They are DO blocks, because Citus passes a SET on
 * as the whole text that it came in, and never passes on {@code set_config}.
 *
 * @param opening takes the tables' locks, and gives the workers the form's settings
 * @param closing takes the settings back, in a transaction that goes on
 * @param shardsHere whether a transaction block would move tasks into the session. They then run in
 *     turns, and under its time zone and other settings
 */
public record WorkerPin(String opening, String closing, boolean shardsHere) {
  /** The coordinator keeps its own values, and does not go on relaying the application's. */
  private static final String RELAY =
      """
      DECLARE relays pg_catalog.text := pg_catalog.current_setting('citus.propagate_set_commands');
        own pg_catalog.text;
      BEGIN PERFORM pg_catalog.set_config('citus.propagate_set_commands', 'local', true); %s
        PERFORM pg_catalog.set_config('citus.propagate_set_commands', relays, true); END;""";

  private static final String SET =
      """
      own := pg_catalog.current_setting('%1$s');
      EXECUTE pg_catalog.concat('SET LOCAL %1$s TO ', %2$s);
      PERFORM pg_catalog.set_config('%1$s', own, true);""";

  private static final String AS_BEFORE =
      "CASE relays WHEN 'local' THEN pg_catalog.quote_literal(own) ELSE 'DEFAULT' END";

  /**
   * Citus would send a precondition that names a table to a worker, so the locks come apart. A
   * cursor that is never read goes nowhere.
   *
   * @param locking a query that names the tables and reads none
   */
  static WorkerPin of(String locking, Map<String, String> settings, boolean shardsHere) {
    return new WorkerPin(
        block(
            "DECLARE locks pg_catalog.refcursor; BEGIN OPEN locks FOR %s; CLOSE locks; %s END"
                .formatted(locking, assigning(settings))),
        block(relay(settings.keySet().stream().map(name -> SET.formatted(name, AS_BEFORE)))),
        shardsHere);
  }

  /** PL/pgSQL that sets these on the workers until the transaction or its savepoint is undone. */
  public static String assigning(Map<String, String> settings) {
    return relay(
        settings.entrySet().stream()
            .map(each -> SET.formatted(each.getKey(), Witness.literal(each.getValue()))));
  }

  private static String relay(Stream<String> sets) {
    return RELAY.formatted(sets.collect(Collectors.joining(" ")));
  }

  public static String block(String code) {
    return "DO " + Witness.literal(code);
  }
}
