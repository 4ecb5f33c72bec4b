package io.dpsub.sql.facts;

import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.stats.Witness;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides how another plan can serve the cuts that applications page by. If tied rows cross a cut,
 * pages that come from different plans lose some of them and repeat others.
 */
public final class Cuts {
  private final BoundStatement statement;
  private final Set<Witness> innerWitnesses = new HashSet<>();
  private final List<Edit> innerPages = new ArrayList<>();

  /** Null if ties can matter to the outermost ORDER BY. */
  private final @Nullable Set<Witness> outerWitnesses;

  /** How the outermost cut is served. */
  public sealed interface Outermost {
    /** What the proofs rely on, those for inner cuts too. */
    Set<Witness> witnesses();

    /** What makes the form check its cuts, the inner ones too. */
    List<Edit> edits();
  }

  /** There is no cut, or no tie can matter to it. */
  public record AsWritten(Set<Witness> witnesses, List<Edit> edits) implements Outermost {}

  /**
   * The query is made to yield a row too many, or to raise, whenever the cut would have to choose.
   *
   * @param suffix follows the query
   * @param rows the most rows that are right
   * @param marker counted from 0, the one whose value may lower that; or -1
   */
  public record Checked(
      Set<Witness> witnesses, List<Edit> edits, String suffix, long rows, int marker)
      implements Outermost {}

  /** Refuses a statement with an inner cut that a tie could cross unseen. */
  public Cuts(BoundStatement statement) {
    this.statement = statement;
    List<BoundQuery> queries = statement.queries();
    Notations notations = new Notations(statement);
    queries.subList(0, queries.size() - 1).forEach(query -> requireNoChoice(notations, query));
    outerWitnesses = TieProof.forOrderBy(notations, statement.query()).orElse(null);
  }

  /** Whether it has a LIMIT or OFFSET whose choice of rows something can see. */
  static boolean canShow(BoundQuery query) {
    QuerySyntax syntax = query.syntax();
    return syntax != null
        && !syntax.cuts().isEmpty()
        && query.place().use() != Expr.Use.EXISTS
        && !RowOrder.yieldsOneRow(query)
        && !keepsTies(syntax);
  }

  private static boolean keepsTies(QuerySyntax query) {
    QuerySyntax.Limit limit = query.limit();
    return limit != null && limit.withTies() && query.offsetCount() == null;
  }

  private void requireNoChoice(Notations notations, BoundQuery query) {
    QuerySyntax syntax = query.syntax();
    if (syntax != null && canShow(query)) {
      String clause = syntax.limitCount() == null ? "OFFSET" : "LIMIT";
      String cut = syntax.orderBy().isEmpty() ? clause : "an inner " + clause;
      if (syntax.orderBy().isEmpty() || !query.place().correlated()) {
        TieProof.forOrderBy(notations, query)
            .ifPresentOrElse(
                innerWitnesses::addAll, () -> innerPages.add(page(query, cut).inner()));
      }
    }
    if (query instanceof BoundSelect select && !query.place().correlated()) {
      RowOrder.calls(select).stream()
          .filter(call -> call.name().equals("row_number"))
          .forEach(call -> requireNoChoice(notations, select, call));
    }
  }

  private Page page(BoundQuery query, String cut) {
    boolean ordered = !Objects.requireNonNull(query.syntax()).orderBy().isEmpty();
    return Page.of(statement, query).orElseThrow(() -> ordered ? tied(cut) : RowOrder.shownBy(cut));
  }

  /** Whether a form checks a page inside it, and so can raise an error after its first row. */
  public boolean checksInnerPage() {
    return !innerPages.isEmpty();
  }

  /** An enclosing query can filter on the numbers. */
  private void requireNoChoice(Notations notations, BoundSelect select, Expr.Apply rowNumber) {
    List<Expr.Window> windows = RowOrder.windows(rowNumber, select);
    if (windows.stream()
        .allMatch(window -> window.partitionBy().stream().allMatch(Expr::constant))) {
      innerWitnesses.addAll(
          TieProof.forCall(notations, select, rowNumber).orElseThrow(() -> tied("row_number")));
    }
  }

  /**
   * Refuses an outermost cut that can be served neither way.
   *
   * @param cap the caller's limit on rows, or 0
   */
  public Outermost outermost(int cap) {
    BoundQuery query = statement.query();
    QuerySyntax syntax = Objects.requireNonNull(query.syntax());
    if ((cap == 0 && !canShow(query)) || RowOrder.yieldsOneRow(query)) {
      return new AsWritten(innerWitnesses, innerPages);
    }
    if (outerWitnesses != null) {
      Set<Witness> all = new HashSet<>(innerWitnesses);
      all.addAll(outerWitnesses);
      return new AsWritten(all, innerPages);
    }
    Expr count = syntax.limitCount();
    Long written = count == null ? Long.valueOf(Long.MAX_VALUE) : wholeNumber(count);
    Expr.Parameter marker = count instanceof Expr.Parameter bound ? bound : null;
    boolean counted = written != null || marker != null;
    long rows =
        Math.min(cap == 0 ? Long.MAX_VALUE : cap, written == null ? Long.MAX_VALUE : written);
    List<Edit> edits = new ArrayList<>(innerPages);
    String suffix = "";
    // Without a leading edge it is enough to keep the ties, or without an order the next row.
    boolean ordered = !syntax.orderBy().isEmpty();
    String opening = ordered ? " FETCH FIRST (" : " LIMIT (";
    String closing = ordered ? ") ROWS WITH TIES " : " + 1) ";
    // One below the largest bigint, so that adding to it cannot overflow.
    long most = Math.min(rows, Long.MAX_VALUE - 1);
    QuerySyntax.Limit limit = syntax.limit();
    if (syntax.offsetCount() != null || keepsTies(syntax) || !counted) {
      edits.add(
          page(query, syntax.offsetCount() == null ? "LIMIT" : "OFFSET").outermost(rows, counted));
    } else if (limit == null) {
      suffix = opening + rows + closing;
    } else if (marker == null) {
      edits.add(Edit.replacing(limit.span(), opening + most + closing));
    } else {
      edits.add(
          new Edit(
              limit.span(),
              out ->
                  out.text(opening + "least(")
                      .verbatim(marker.span())
                      .text(", CAST(" + most + " AS bigint))" + closing)));
    }
    return new Checked(innerWitnesses, edits, suffix, rows, marker == null ? -1 : marker.index());
  }

  /** Null unless it is written as digits that fit a bigint. */
  static @Nullable Long wholeNumber(Expr count) {
    return count instanceof Expr.Literal literal
            && String.valueOf(literal.text()).matches("\\d{1,18}")
        ? Long.valueOf(literal.text())
        : null;
  }

  private static Refusal tied(String cut) {
    return new Refusal(Reason.TIES_MAY_CROSS_CUT, cut);
  }
}
