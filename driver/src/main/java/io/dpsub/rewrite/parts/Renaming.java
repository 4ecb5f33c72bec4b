package io.dpsub.rewrite.parts;

import io.dpsub.rewrite.Movable;
import io.dpsub.rewrite.Unsound;
import io.dpsub.sql.bind.BoundJoin;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.FromNode;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.bind.Reference;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.FromSyntax;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies pieces of one SELECT whose FROM clause is changing. The columns of relations that move are
 * written as the rule says.
 */
public final class Renaming {
  private final BlockEdit edit;
  private final BoundStatement statement;
  private final BoundSelect select;
  private final long moved;
  private final Function<Moved, Sql> replacement;
  private final Map<Span, Sql> substitutes = new HashMap<>();

  /**
   * A value that comes from a relation that moves.
   *
   * @param sql names it where that relation is in reach
   * @param column null for a whole row, a system column, and a function's
   * @param inSubquery whether the name stands in a subquery of the block
   */
  public record Moved(String sql, @Nullable ItemColumn column, boolean inSubquery) {}

  /** One in which no relation moves. */
  public Renaming(BlockEdit edit, BoundSelect select) {
    this(edit, select, 0, value -> Sql.text(value.sql()));
  }

  public Renaming(
      BlockEdit edit, BoundSelect select, long moved, Function<Moved, Sql> replacement) {
    this.edit = edit;
    this.statement = edit.statement();
    this.select = select;
    this.moved = moved;
    this.replacement = replacement;
  }

  /** From now on this expression is written as a column that holds it, or the like. */
  public void substitute(Expr expression, Sql other) {
    Unsound.NOT_MOVABLE.unless(Movable.passesSelectList(statement, expression));
    substitute(expression.span(), other);
  }

  /** From now on this text is written as something that can stand wherever it can. */
  public void substitute(Span span, Sql other) {
    substitutes.put(span, other);
  }

  /** An expression that can stand beside any operator. */
  public Sql value(Expr expression) {
    Sql copy = copy(expression.span());
    boolean closed =
        !(expression instanceof Expr.Apply apply)
            ? !(expression instanceof Expr.Subquery)
            : apply.call() != null;
    return closed && !statement.text().at(expression.span()).startsWith("-")
        ? copy
        : Sql.of("(%s)", copy);
  }

  public Sql conjunct(Expr condition) {
    return condition.is(Expr.Form.OR) ? value(condition) : copy(condition.span());
  }

  /** The result may be changed. */
  public List<Sql> conjuncts(List<Term> terms) {
    return terms.stream()
        .map(term -> conjunct(term.expression()))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  public Sql column(ItemColumn column) {
    String sql =
        Names.quote(Objects.requireNonNull(column.item().name()))
            + "."
            + Names.quote(column.name());
    return moves(column.item()) ? replacement.apply(new Moved(sql, column, false)) : Sql.text(sql);
  }

  public Sql copy(Span span) {
    return Sql.copy(span, edits(span));
  }

  /** A part of the FROM clause, in parentheses if it is a join. */
  public Sql from(FromNode node) {
    return node instanceof BoundJoin join
        ? Sql.of(
            "(%s "
                + (join.side() == FromSyntax.Side.INNER ? "" : join.side() + " ")
                + "JOIN %s ON %s)",
            from(join.left()),
            from(join.right()),
            Sql.and(conjuncts(join.on())))
        : copy(((FromItem) node).span());
  }

  /** The FROM list as it was written. */
  public Sql from() {
    return Sql.list(select.from().trees().stream().map(this::from).toList());
  }

  /** Edits all but FROM and WHERE in place. */
  public void applyToOutputs() {
    Unsound.UNRESOLVED.unless(select.select().items().stream().noneMatch(select::lacksLabel));
    new GroupByEdit(edit, select, this).write();
    Stream.concat(select.items().stream(), select.rest().stream())
        .forEach(term -> edit.addAll(edits(term.expression().span())));
  }

  public boolean movesAny(long relations) {
    return (relations & moved) != 0;
  }

  boolean moves(@Nullable FromNode node) {
    return node instanceof FromItem item
        && movesAny(item.relations())
        && select.fromItems().contains(item);
  }

  private List<Edit> edits(Span span) {
    List<Edit> edits = new ArrayList<>();
    substitutes.forEach(
        (at, other) -> {
          if (span.contains(at)) {
            edits.add(other.replacing(at));
          }
        });
    int substituted = edits.size();
    for (Expr.Name name : moved == 0 ? List.<Expr.Name>of() : statement.namesIn(span)) {
      if (moves(statement.reference(name).owner())
          && edits.stream()
              .limit(substituted)
              .noneMatch(other -> other.span().contains(name.span()))) {
        edits.add(replacement.apply(moved(name)).replacing(name.span()));
      }
    }
    return edits;
  }

  /** Only a table's row has a type by which its fields can be found outside. */
  private Moved moved(Expr.Name name) {
    Reference reference = statement.reference(name);
    Unsound.NOT_A_COLUMN.unless(
        !name.star()
            && (name.path().size() > 1
                || (reference.owner() instanceof FromItem item
                    && item.origin() instanceof Origin.Stored
                    && item.columnAliases().isEmpty())));
    return new Moved(
        name.path().stream().map(Names::quote).collect(Collectors.joining(".")),
        reference.column(),
        reference.depth() > 0);
  }
}
