package io.dpsub.sql;

import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds what would show the order in which joins happen to yield their rows. */
final class RowOrder {
  /** Any other aggregate, a user's too, is taken to depend on the order of its input. */
  private static final Set<String> ORDERLESS_AGGREGATES =
      Keywords.words(
          """
          count sum avg min max bool_and bool_or every bit_and bit_or bit_xor range_agg
          range_intersect_agg stddev stddev_pop stddev_samp variance var_pop var_samp corr covar_pop
          covar_samp regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope regr_sxx
          regr_sxy regr_syy
          """);

  private static final Set<String> RANKS = Keywords.words("rank dense_rank percent_rank cume_dist");

  private RowOrder() {}

  static boolean isOrderless(String aggregate) {
    return ORDERLESS_AGGREGATES.contains(aggregate);
  }

  static void requireHidden(Mentions mentions, Predicate<String> isAggregate) {
    for (String function : mentions.unorderedCalls) {
      if (isAggregate.test(function) && !isOrderless(function)) {
        throw shownBy(function);
      }
    }
    for (Mentions.WindowCall call : mentions.unorderedWindowCalls) {
      Boolean windowCountsRows = mentions.unorderedWindows.get(call.window());
      if (windowCountsRows != null
          && !RANKS.contains(call.function())
          && (windowCountsRows || call.countsRows() || !isOrderless(call.function()))) {
        throw shownBy(call.function());
      }
    }
  }

  /** The use is null unless the query stands in an expression. */
  static void requireHidden(QuerySyntax query, Expr.@Nullable Use use, boolean oneRow) {
    if (!query.orderBy().isEmpty() || oneRow || use == Expr.Use.EXISTS) {
      return;
    }
    if (!query.cuts().isEmpty()) {
      throw shownBy(query.limit() == null ? "OFFSET" : "LIMIT");
    }
    if (query.body() instanceof QuerySyntax.Select select && !select.distinctOn().isEmpty()) {
      throw shownBy("DISTINCT ON");
    }
    if (use == Expr.Use.ARRAY) {
      throw shownBy("ARRAY(SELECT)");
    }
  }

  private static Refusal shownBy(String what) {
    return new Refusal(Reason.SHOWS_ROW_ORDER, what + " without ORDER BY");
  }
}
