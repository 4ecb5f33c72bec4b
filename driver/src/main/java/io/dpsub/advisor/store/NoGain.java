package io.dpsub.advisor.store;

import io.dpsub.evaluate.Call;
import io.dpsub.evaluate.Findings;
import io.dpsub.evaluate.SearchState;
import io.dpsub.evaluate.Tried;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Reading;
import io.dpsub.optimizer.RowCheck;
import io.dpsub.plan.Block;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.sql.text.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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
      SearchState search,
      Findings.Ending ending,
      long wantedNanos) {
    List<Tried> others = search.tried().stream().filter(each -> !each.recipe().isNative()).toList();
    String soFar =
        others.isEmpty() ? "not measured yet" : "no plan has won so far " + tried(others);
    String where = search.dearestStep().map(step -> "; most of its work is " + step).orElse("");
    String outcome =
        switch (ending) {
          case NOTHING_LEFT ->
              (others.isEmpty() ? "there is no other plan" : "no plan was better " + tried(others))
                  + where
                  + "; 'dpsub advise' may help";
          case OUT_OF_CREDIT ->
              soFar
                  + String.format(
                      Locale.ROOT,
                      "; it waits until its runs have earned %,d ms of measuring",
                      1 + wantedNanos / 1_000_000);
          case UNTIL_SEEN_AGAIN, ANSWER_DIFFERED -> soFar + "; it waits for its next run";
          case DISCARDED ->
              "not measured: on the side connection it gave other rows, or took far less time";
          case INTERRUPTED -> "";
        };
    return outcome.isEmpty() ? "" : cut(statement, call, rows) + outcome + unordered(statement);
  }

  private static String tried(List<Tried> tried) {
    List<Recipe> recipes = tried.stream().map(Tried::recipe).toList();

    List<String> kinds = new ArrayList<>();
    if (recipes.stream().anyMatch(recipe -> !recipe.orders().isEmpty())) {
      kinds.add("join orders");
    }
    recipes.stream().flatMap(recipe -> recipe.rules().stream()).distinct().forEach(kinds::add);
    if (recipes.stream()
        .anyMatch(recipe -> recipe.orders().isEmpty() && recipe.steps().isEmpty())) {
      kinds.add("settings");
    }
    return "(%d tried: %s)".formatted(tried.size(), String.join(", ", kinds));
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
