package io.dpsub.rewrite;

import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Columns;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.FromNode;
import io.dpsub.sql.bind.OutputColumn;
import io.dpsub.sql.bind.Reference;
import io.dpsub.sql.facts.Properties;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.ParsedStatement;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.SqlWriter;
import io.dpsub.sql.text.StatementText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a step has written. Whatever differs here is a fault in a rule, and never a reason to
 * refuse a site: a rule must know beforehand where it is sound.
 */
final class StepCheck {
  private final Object step;
  private final BoundStatement before;
  private final SqlWriter writer;

  private StepCheck(Object step, BoundStatement before, SqlWriter writer) {
    this.step = step;
    this.before = before;
    this.writer = writer;
  }

  /** Nothing if the text is past what the binder takes. */
  static Optional<BoundStatement> afterNormalizing(BoundStatement before, SqlWriter writer) {
    StepCheck check = new StepCheck("the normal form", before, writer);
    Optional<BoundStatement> after = check.bind();
    after.ifPresent(
        bound -> {
          check.namesKeepTheirColumns(bound);
          check.requireSameOutputs(bound, false);
        });
    return after;
  }

  /** The join writer works on the text as it stands, which need not be in normal form. */
  static void afterOrder(BoundStatement before, SqlWriter writer) {
    StepCheck check = new StepCheck("a join order", before, writer);
    check
        .bind()
        .ifPresent(
            after -> {
              check.namesKeepTheirColumns(after);
              check.requireSameOutputs(after, true);
            });
  }

  /** Nothing if the text is past what the binder takes, or no longer certain. */
  static Optional<BoundStatement> afterRule(Step step, BoundStatement before, SqlWriter writer) {
    StepCheck check = new StepCheck(step, before, writer);
    Optional<BoundStatement> after = check.bind().filter(check::namesKeepTheirColumns);
    after.ifPresent(
        bound -> {
          check.requireSameOutputs(bound, true);
          check.require(!bound.mayHaveOuterAggregates(), "an aggregate moved to another query");
        });
    return after;
  }

  private Optional<BoundStatement> bind() {
    StatementText text = before.text().withBody(writer.result().text());
    ParsedStatement parsed = null;
    try {
      parsed = ParsedStatement.of(text);
      return Optional.of(BoundStatement.of(text, parsed, before.catalog()));
    } catch (Refusal refusal) {
      // The binder also refuses what the server may accept, such as some full joins.
      boolean excused =
          switch (refusal.reason()) {
            case TOO_LONG, TOO_DEEP, TOO_MANY_TABLES -> true;
            default -> refusal.reason() == Reason.NOT_UNDERSTOOD && parsed != null;
          };
      require(excused, refusal.reason().description() + ": " + refusal.detail());
      return Optional.empty();
    }
  }

  /** False if a whole row now stands beside a function that might have a column of its name. */
  private boolean namesKeepTheirColumns(BoundStatement after) {
    for (Expr.Name name : after.names()) {
      Expr.Name old = before.nameAt(writer.oldOffset(name.span().start()));
      if (old != null) {
        Reference was = before.reference(old);
        Reference is = after.reference(name);
        if (was.owner() != null && is.owner() == null) {
          return false;
        }
        require(
            was.owner() == null
                || (old.path().equals(name.path())
                    && isCopyOf(Objects.requireNonNull(is.owner()), was.owner())
                    // Spelling a star out can make a column known, but not one of a whole row.
                    && (was.column() == null
                        ? is.column() == null || name.path().size() > 1
                        : is.column() != null)),
            "a name changed its column");
      }
    }
    return true;
  }

  /** A relation whose name the step wrote itself may stand for any other. */
  private boolean isCopyOf(FromNode is, FromNode was) {
    for (FromItem item : is.items()) {
      int offset = writer.oldOffset(nameOffset(item));
      boolean copied = offset < 0;
      for (FromItem old : was.items()) {
        copied |= nameOffset(old) == offset;
      }
      if (!copied) {
        return false;
      }
    }
    return true;
  }

  private static int nameOffset(FromItem item) {
    return Objects.requireNonNullElse(item.nameSpan(), item.span()).start();
  }

  private void requireSameOutputs(BoundStatement after, boolean sameKeys) {
    requireSameLabels(before.query().columns(), after.query().columns());
    Map<Integer, BoundSelect> selects = new HashMap<>();
    before.ownSelects().forEach(select -> selects.put(select.select().span().start(), select));
    Properties were = new Properties(before);
    Properties are = new Properties(after);
    for (BoundSelect is : after.ownSelects()) {
      BoundSelect was = selects.get(writer.oldOffset(is.select().span().start()));
      if (was == null || was.hidesOutputs()) {
        continue;
      }
      requireSameLabels(was.columns(), is.columns());
      boolean sorts = !is.orderBy().isEmpty();
      require(
          !sameKeys || outputKeys(was, sorts).equals(outputKeys(is, sorts)),
          "a key changed its meaning");
      for (int i = 0; !was.columns().open() && i < was.outputs().size(); i++) {
        OutputColumn old = was.outputs().get(i);
        OutputColumn now = is.outputs().get(i);
        require(
            agree(were.type(old), are.type(now)) && agree(declared(old), declared(now)),
            "a column changed its type, modifier or collation");
      }
    }
  }

  private void requireSameLabels(Columns was, Columns is) {
    require(was.open() || (!is.open() && was.names().equals(is.names())), "a label changed");
  }

  /** The labels of the outputs that its keys name. */
  private static List<String> outputKeys(BoundSelect select, boolean withOrder) {
    return select.keys().stream()
        .limit(select.keys().size() - (withOrder ? 0 : select.orderBy().size()))
        .map(BoundSelect.Key::output)
        .filter(Objects::nonNull)
        .map(OutputColumn::label)
        .toList();
  }

  private static @Nullable Object declared(OutputColumn output) {
    return output.column() == null ? null : output.column().declared();
  }

  private static boolean agree(@Nullable Object one, @Nullable Object other) {
    return one == null || other == null || one.equals(other);
  }

  private void require(boolean condition, String fault) {
    if (!condition) {
      throw new IllegalStateException("after " + step + ", " + fault);
    }
  }
}
