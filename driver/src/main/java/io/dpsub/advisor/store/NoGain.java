package io.dpsub.advisor.store;

import io.dpsub.evaluate.Call;
import io.dpsub.evaluate.Findings;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Reading;
import io.dpsub.optimizer.RowCheck;
import io.dpsub.plan.Block;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.sql.text.Reason;
import java.util.Collection;
import java.util.Set;

/** Puts in words why a statement runs as written. No sentence holds a value. */
public final class NoGain {
  private static final int TABLES_WORTH_ORDERING = 3;

  /** These say that the estimates favour no order, not that none may be tried. */
  private static final Set<Reason> NO_BAR_TO_ORDERS =
      Set.of(Reason.TOO_FEW_TABLES, Reason.MERGED_BY_SERVER, Reason.SHOWS_ROW_ORDER);

  private NoGain() {}

  public static String notMeasured(Reason obstacle) {
    return "not measured: " + obstacle.description();
  }

  /** For a reading, or for one call of it, that no form can serve. */
  public static String refused(Reading reading, Reading.Refused refusal) {
    if (reading instanceof Optimizable statement && statement.obstacle(0) == null) {
      return "left alone under setMaxRows: " + refusal.message();
    }
    return refusal.reason() == Reason.TOO_FEW_TABLES
        ? "left alone: it reads fewer tables than dpsub.minTables"
        : "left alone: " + refusal.message();
  }

  /**
   * After a search in which the original stayed. Empty if it was interrupted, which tells nothing.
   *
   * @param rows of the original's answer, or negative if unknown
   */
  public static String searched(
      Optimizable statement,
      Call call,
      long rows,
      Collection<Recipe> tried,
      Findings.Ending ending) {
    long others = tried.stream().filter(recipe -> !recipe.isNative()).count();
    String none =
        others == 1 ? "the one other plan did not win" : "none of " + others + " other plans won";
    String outcome =
        switch (ending) {
          case NOTHING_LEFT -> others == 0 ? "there is no other plan to try" : none;
          case OUT_OF_CREDIT, UNTIL_SEEN_AGAIN, ANSWER_DIFFERED ->
              others == 0
                  ? "not measured yet: it has not run often enough"
                  : none + " so far, and the search is not over";
          case DISCARDED ->
              "not measured: on the side connection it gave other rows, or took far less time";
          case INTERRUPTED -> "";
        };
    return outcome.isEmpty() ? "" : cut(statement, call, rows) + outcome + unordered(statement);
  }

  /** A cut that had to choose rows makes every other plan lose, however quick. */
  private static String cut(Optimizable statement, Call call, long rows) {
    RowCheck check =
        statement
            .apply(Recipe.NATIVE.with(Setting.NO_JIT), call.values(), call.maxRows())
            .map(Form::rowCheck)
            .orElse(null);
    long most = check == null ? 0 : check.mostRows(call.values()).orElse(0);
    if (check == null || (rows >= 0 && rows < most)) {
      return "";
    }
    boolean byCap = call.maxRows() > 0 && most >= call.maxRows();
    return (byCap ? "setMaxRows" : "LIMIT")
        + " cuts it without a unique ORDER BY, so another plan may not choose its rows; ";
  }

  private static String unordered(Optimizable statement) {
    Reading.Refused why = statement.whyUnordered();
    if (statement.blocks().isEmpty()) {
      return "; only settings can be tried: " + why.message();
    } else if (!NO_BAR_TO_ORDERS.contains(why.reason())) {
      return "; its joins cannot be ordered: " + why.message();
    }
    int inView =
        statement.blocks().stream()
            .filter(Block::frozen)
            .mapToInt(block -> block.relations().size())
            .max()
            .orElse(0);
    return inView < TABLES_WORTH_ORDERING
        ? ""
        : "; a join of " + inView + " tables, as inside a view, can only be ordered by the server";
  }
}
