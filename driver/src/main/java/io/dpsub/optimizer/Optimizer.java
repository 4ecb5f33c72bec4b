package io.dpsub.optimizer;

import io.dpsub.config.Options;
import io.dpsub.rewrite.Derivation;
import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.rules.Rules;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.CatalogFacts;
import io.dpsub.sql.facts.Effects;
import io.dpsub.sql.facts.RowOrder;
import io.dpsub.sql.syntax.Outline;
import io.dpsub.sql.syntax.WriteSyntax;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.CatalogUnavailableException;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Sharding;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads a statement, as far as it takes to know which forms of it give the same answer. */
public final class Optimizer {
  private static final Pattern OUR_NAMES =
      Pattern.compile("dpsub_(check|filter|page|row)", Pattern.CASE_INSENSITIVE);

  /** With these, only the text must stay as it is. */
  private static final Set<Reason> BINDER_LIMITS =
      EnumSet.of(Reason.NOT_UNDERSTOOD, Reason.UNCERTAIN_NAME, Reason.TOO_MANY_TABLES);

  private Optimizer() {}

  /** Parses a statement and looks its names up. It waits for the catalog as long as that does. */
  public static Reading read(StatementText text, Catalog catalog, Options options) {
    try {
      return optimizable(text, new RecordingCatalog(catalog), options);
    } catch (Refusal refusal) {
      return Reading.Refused.of(refusal);
    } catch (CatalogUnavailableException e) {
      return new Reading.Refused(
          Reason.CATALOG_UNAVAILABLE, Objects.requireNonNullElse(e.getMessage(), ""));
    } catch (StackOverflowError smallStack) {
      // The nesting limit fits a default thread stack, but the caller's may be smaller.
      return new Reading.Refused(Reason.TOO_DEEP);
    }
  }

  /**
   * Why running this text twice might not be harmless: it is no plain query, or it calls a volatile
   * function, perhaps inside a view. It copes with any syntax.
   *
   * @throws CatalogUnavailableException if the catalog cannot be read
   */
  public static Optional<Reading.Refused> sideEffects(StatementText text, Catalog catalog) {
    try {
      Effects.requireNoVolatileCall(CatalogFacts.of(Outline.of(text), catalog));
      return Optional.empty();
    } catch (Refusal refusal) {
      return Optional.of(Reading.Refused.of(refusal));
    }
  }

  private static Optimizable optimizable(
      StatementText text, RecordingCatalog catalog, Options options) {
    Reason quick = StatementText.quickReject(text.body());
    if (quick != null || text.hasOwnHints()) {
      throw new Refusal(quick == null ? Reason.OWN_HINTS : quick);
    }
    WriteSyntax write = WriteSyntax.of(text);
    RelationName filled = write == null ? null : write.target();
    WriteTarget target = filled == null ? WriteTarget.NONE : WriteTarget.of(filled, catalog);
    Understanding understood =
        understand(write == null ? text : text.withBody(write.query()), catalog, options);
    Requirements.require(understood, options.minTables());
    boolean sharded = Sharding.isAmong(understood.catalog().tables());
    if (sharded && write != null) {
      // Citus runs a write otherwise than its query, which is all that we could measure.
      throw new Refusal(Reason.DISTRIBUTED);
    }
    Precondition precondition =
        new Precondition(
                catalog.witnesses(), catalog.relations(), write != null && filled == null, sharded)
            .with(Requirements.requireExactIndexes(understood.catalog()))
            .with(target.witnesses());
    Optimizable statement = new Optimizable(text, write, target, understood, precondition);
    Reading.Refused obstacle = statement.obstacle(0);
    if (obstacle != null) {
      throw new Refusal(obstacle.reason(), obstacle.detail());
    }
    return statement;
  }

  private static Understanding understand(StatementText query, Catalog catalog, Options options) {
    try {
      if (OUR_NAMES.matcher(query.body()).find()) {
        throw new Refusal(
            Reason.UNCERTAIN_NAME,
            "dpsub_check, dpsub_filter, dpsub_page and dpsub_row are reserved");
      }
      List<Rule> rules =
          Rules.ALL.stream().filter(rule -> options.rules().contains(rule.name())).toList();
      BoundStatement bound = BoundStatement.of(query, catalog);
      Requirements.requireNoEffect(bound.catalog());
      RowOrder.requireHidden(bound);
      return new Understanding.Whole(new Stage(Derivation.of(bound)), rules);
    } catch (Refusal refusal) {
      if (!BINDER_LIMITS.contains(refusal.reason())) {
        throw refusal;
      }
      Outline outline = Outline.of(query);
      if (outline.garbled()) {
        throw refusal;
      }
      CatalogFacts facts = CatalogFacts.of(outline, catalog);
      Requirements.requireNoEffect(facts);
      RowOrder.requireHidden(facts);
      return new Understanding.InOutline(query, outline, facts, Reading.Refused.of(refusal));
    }
  }
}
