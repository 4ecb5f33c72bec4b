package io.dpsub.sql;

import io.dpsub.sql.Analysis.Unchanged;
import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.QuickReject;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.CatalogUnavailableException;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads a statement into blocks whose joins can be ordered, or says why it must be left alone. */
public final class Analyzer {
  private static final Pattern OUR_NAMES =
      Pattern.compile("dpsub_(check|filter)", Pattern.CASE_INSENSITIVE);

  private Analyzer() {}

  /** Loads the parser's classes, which takes far longer than any parse. */
  public static void warmUp() {
    String sql = "SELECT 1 FROM a JOIN b USING (k) LEFT JOIN (c NATURAL JOIN d) ON c.k = a.k";
    StatementText text = StatementText.of(sql, false, true);
    ParsedStatement.of(text);
    Fingerprint.of(text);
  }

  public static Analysis analyze(StatementText text, Catalog catalog, int minTables) {
    try {
      return bind(text, parse(text, minTables), catalog, minTables);
    } catch (Refusal refusal) {
      return new Unchanged(refusal.reason(), refusal.detail());
    } catch (CatalogUnavailableException e) {
      return new Unchanged(
          Reason.CATALOG_UNAVAILABLE, Objects.requireNonNullElse(e.getMessage(), ""));
    } catch (StackOverflowError smallStack) {
      // The nesting limit fits a default thread stack, but the caller's may be smaller.
      return new Unchanged(Reason.TOO_DEEP, "");
    }
  }

  /**
   * Why running this text twice might not be harmless: it is no plain query, or it calls a volatile
   * function, perhaps inside a view. Unlike {@link #analyze}, this copes with any syntax.
   *
   * @throws CatalogUnavailableException if the catalog cannot be read
   */
  public static Optional<Unchanged> sideEffects(StatementText text, Catalog catalog) {
    try {
      new SideEffects(catalog).requireNone(text);
      return Optional.empty();
    } catch (Refusal refusal) {
      return Optional.of(new Unchanged(refusal.reason(), refusal.detail()));
    }
  }

  private static ParsedStatement parse(StatementText text, int minTables) {
    Reason quick = QuickReject.reason(text.body(), minTables);
    if (quick != null) {
      throw new Refusal(quick);
    }
    if (text.hasOwnHints()) {
      throw new Refusal(Reason.OWN_HINTS);
    }
    ParsedStatement parsed = ParsedStatement.of(text);
    if (parsed.mentions().widestBlock < minTables) {
      throw new Refusal(Reason.TOO_FEW_TABLES);
    }
    if (OUR_NAMES.matcher(text.body()).find()) {
      throw new Refusal(Reason.UNCERTAIN_NAME, "dpsub_check and dpsub_filter are reserved");
    }
    return parsed;
  }

  private static JoinStatement bind(
      StatementText text, ParsedStatement parsed, Catalog catalog, int minTables) {
    StatementBuilder statement = new StatementBuilder();
    BoundQuery bound =
        new QueryBinder(new CatalogFacts(catalog), statement)
            .bind(parsed, QueryBinder.Role.STATEMENT);
    statement.requireJoinOf(minTables);
    return statement.build(text, parsed, bound.query());
  }
}
