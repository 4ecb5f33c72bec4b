package io.dpsub.reread;

import io.dpsub.plan.JoinKind;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query as Calcite found it: one SELECT, those of a set operation, or none for VALUES. */
record ReadQuery(List<ReadBlock> blocks) {
  /** One SELECT, with the subqueries of all its clauses. */
  record ReadBlock(@Nullable ReadItem from, List<ReadQuery> subqueries) {
    List<ReadRelation> relations() {
      return from == null ? List.of() : from.relations().toList();
    }
  }

  /** A part of a FROM clause. */
  sealed interface ReadItem {
    /** From left to right. */
    Stream<ReadRelation> relations();
  }

  /**
   * A table, view, CTE, derived table or function.
   *
   * @param label null if it has neither an alias nor a name
   * @param table the name, without its schema, if it is a table or view
   * @param body that of a derived table or CTE. A recursive one is only known later
   */
  record ReadRelation(
      @Nullable String label, @Nullable String table, Supplier<@Nullable ReadQuery> body)
      implements ReadItem {
    @Override
    public Stream<ReadRelation> relations() {
      return Stream.of(this);
    }

    @Override
    public String toString() {
      return label == null ? "?" : label;
    }
  }

  /** A right join is a mirrored left one. */
  record ReadJoin(JoinKind kind, ReadItem left, ReadItem right, boolean mirrored)
      implements ReadItem {
    @Override
    public Stream<ReadRelation> relations() {
      return mirrored
          ? Stream.concat(right.relations(), left.relations())
          : Stream.concat(left.relations(), right.relations());
    }

    @Override
    public String toString() {
      return "(" + left + " " + kind + " " + right + ")";
    }
  }

  /** A join to the one-row table that fixes the place of a condition. */
  record ReadFilter(ReadItem input, boolean negated, List<ReadQuery> subqueries)
      implements ReadItem {
    @Override
    public Stream<ReadRelation> relations() {
      return input.relations();
    }

    @Override
    public String toString() {
      return "(" + input + (negated ? " ANTI)" : " SEMI)");
    }
  }
}
