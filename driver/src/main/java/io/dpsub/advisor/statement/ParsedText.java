package io.dpsub.advisor.statement;

import io.dpsub.advisor.store.StatementId;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.Use;
import io.dpsub.config.PinMethod;
import io.dpsub.evaluate.Call;
import io.dpsub.monitor.Monitor;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Reading;
import io.dpsub.pin.Pin;
import io.dpsub.plan.Block;
import io.dpsub.plan.Relation;
import io.dpsub.plan.Source;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Table;
import io.dpsub.stats.TableProjection;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One text as it was read against the catalog, and the forms written of it so far. Thread-safe. */
public final class ParsedText {
  private static final int MOST_FORMS = 8;
  private static final int OWN_BYTES = 600;
  private static final int TEXT_BYTES_PER_CHARACTER = 4;
  private static final int READ_BYTES_PER_CHARACTER = 24 + 4 * MOST_FORMS;
  private static final int BYTES_PER_RELATION = 1500 + 450 * MOST_FORMS;

  /** A null recipe stands for the best by the estimates. */
  private record Wanted(@Nullable Recipe recipe, long sizeClass, int maxRows, PinMethod method) {}

  private final StatementId id;
  private final Reading reading;
  private final long generation;
  private final int characters;
  private final Map<Wanted, Optional<PinnedForm>> forms = new ConcurrentHashMap<>(2);

  ParsedText(StatementId id, StatementText text, Reading reading, long generation) {
    this.id = id;
    this.reading = reading;
    this.generation = generation;
    characters = text.original().length();
  }

  public StatementId id() {
    return id;
  }

  public Reading reading() {
    return reading;
  }

  /** That of the catalog which it was read against. */
  public long generation() {
    return generation;
  }

  /** Why no form can serve this execution, or null. */
  public Reading.@Nullable Refused refusal(Execution execution) {
    if (!(reading instanceof Optimizable statement)) {
      return (Reading.Refused) reading;
    }
    return execution.session().limitsGinSearches()
        ? new Reading.Refused(Reason.APPROXIMATE_INDEX, "gin_fuzzy_search_limit")
        : statement.obstacle(execution.call().maxRows());
  }

  /** Only for a statement that was not refused, as are the methods below. */
  public Optimizable statement() {
    return (Optimizable) reading;
  }

  public Use use(Execution execution) {
    Call call = execution.call();
    boolean serial = call.fetchSize() > 0 || call.maxRows() > 0 || statement().traits().writes();
    return new Use(statement().sizeClass(call.values()), call.serverPrepared(), serial);
  }

  /** Nothing if the verdict's winner does not fit this text or this cap. */
  public Optional<PinnedForm> winner(StoredVerdict verdict, Use use, Execution execution) {
    return form(
        verdict.winner(),
        use,
        execution,
        () -> Optional.of(verdict.winnerFor(statement(), execution.call().values())));
  }

  /** The form for when there is only one try; nothing if the estimates promise no gain. */
  public Optional<PinnedForm> best(Use use, Execution execution, Supplier<PlanInputs> inputs) {
    return form(null, use, execution, () -> statement().best(inputs.get()));
  }

  private Optional<PinnedForm> form(
      @Nullable Recipe key, Use use, Execution execution, Supplier<Optional<Recipe>> recipe) {
    Call call = execution.call();
    PinMethod method = execution.session().method(execution.options().pin());
    Wanted wanted = new Wanted(key, use.sizeClass(), call.maxRows(), method);
    Optional<PinnedForm> form = forms.get(wanted);
    if (form == null) {
      long start = System.nanoTime();
      form =
          recipe
              .get()
              .flatMap(
                  chosen ->
                      key == null
                          ? statement().apply(chosen, call.values(), call.maxRows())
                          : statement().applyWinner(chosen, call.values(), call.maxRows()))
              .map(written -> new PinnedForm(written, Pin.of(method, written)));
      Monitor.global().addPlanningTime(System.nanoTime() - start);
      if (forms.size() >= MOST_FORMS) {
        forms.clear();
      }
      forms.put(wanted, form);
    }
    return form;
  }

  /**
   * Changes when a table has grown or shrunk by much, or its indexes or projections have changed.
   */
  public int tablesOutline() {
    int outline = 1;
    for (Block block : statement().blocks()) {
      for (Relation relation : block.relations()) {
        if (relation.source() instanceof Source.Stored stored) {
          Table table = stored.table();
          long size = Math.round(2 * Math.log(1 + table.rows()));
          outline =
              31 * outline
                  + Objects.hash(
                      size,
                      table.analyzed(),
                      table.indexes().size(),
                      table.projections().stream()
                          .filter(TableProjection::fresh)
                          .map(TableProjection::witness)
                          .toList());
        }
      }
    }
    return outline;
  }

  /** The heap that it takes with all its forms, roughly, besides the tables' statistics. */
  int bytes() {
    int own = OWN_BYTES + TEXT_BYTES_PER_CHARACTER * characters;
    if (!(reading instanceof Optimizable statement)) {
      return own;
    }
    int relations = statement.blocks().stream().mapToInt(block -> block.relations().size()).sum();
    return own + READ_BYTES_PER_CHARACTER * characters + BYTES_PER_RELATION * relations;
  }
}
