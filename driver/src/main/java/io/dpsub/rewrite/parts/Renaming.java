package io.dpsub.rewrite.parts;

import io.dpsub.sql.bind.BoundJoin;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.FromNode;
import io.dpsub.sql.bind.ItemColumn;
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
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies pieces of one SELECT whose FROM clause is changing. Its bare column names are qualified,
 * and the columns of relations that move are written as the rule says.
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
   * @param column null for a whole row, a merged or system column, and a function's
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

  /** From now on this expression is written as something else, wherever it is copied. */
  public void substitute(Expr expression, Sql other) {
    substitute(expression.span(), other);
  }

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
    return written(
        new Moved(qualified(column.item(), column.name()), column, false), column.item());
  }

  public Sql copy(Span span) {
    return Sql.copy(span, edits(span));
  }

  /** A part of the FROM clause, in parentheses if it is a join. */
  public Sql from(FromNode node) {
    return node instanceof FromItem item ? copy(item.span()) : joined((BoundJoin) node, this::from);
  }

  /** The FROM list as it was written. */
  public Sql from() {
    return Sql.list(select.from().trees().stream().map(this::from).toList());
  }

  /** A join whose inputs are written by the given function. */
  public Sql joined(BoundJoin join, Function<FromNode, Sql> input) {
    Sql condition =
        join.natural()
            ? Sql.text("")
            : join.using().isEmpty()
                ? Sql.of(" ON %s", Sql.and(conjuncts(join.on())))
                : Sql.of(" USING (%s)", Sql.list(join.using().stream().map(Sql::name).toList()));
    return joined(join, input, condition);
  }

  /** The same with another ON or USING clause, which starts with a space. */
  public static Sql joined(BoundJoin join, Function<FromNode, Sql> input, Sql condition) {
    String keywords =
        (join.natural() ? " NATURAL " : " ")
            + (join.side() == FromSyntax.Side.INNER ? "" : join.side() + " ")
            + "JOIN ";
    return Sql.of(
        "(%s" + keywords + "%s%s)", input.apply(join.left()), input.apply(join.right()), condition);
  }

  /** Edits all but FROM and WHERE in place, keeping every output column and its label. */
  public void applyToOutputs() {
    edit.addAll(new OutputEdits(edit, select, this).all());
    Stream.concat(select.items().stream(), select.rest().stream())
        .map(Term::expression)
        .filter(value -> !(value instanceof Expr.Name name && name.star()))
        .forEach(value -> edit.addAll(edits(value.span())));
  }

  public boolean movesAny(long relations) {
    return (relations & moved) != 0;
  }

  boolean moves(FromNode node) {
    return movesAny(node.relations());
  }

  /** Whether an expression, as a whole, is written as something else. */
  boolean replaces(Expr expression) {
    FromNode owner = expression instanceof Expr.Name name ? ownerInBlock(name) : null;
    return substitutes.containsKey(expression.span()) || (owner != null && moves(owner));
  }

  /** Whether an expression is written as something else, by itself or with what surrounds it. */
  boolean hides(Expr expression) {
    return replaces(expression)
        || substitutes.keySet().stream().anyMatch(span -> span.contains(expression.span()));
  }

  /** The relation or merging join of this block that a name belongs to, or null. */
  public @Nullable FromNode ownerInBlock(Expr.Name name) {
    FromNode owner = Unsound.ifNull(statement.reference(name).owner());
    FromNode first = owner;
    while (first instanceof BoundJoin join) {
      first = join.left();
    }
    return select.fromItems().contains((FromItem) first) ? owner : null;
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
    for (Expr.Name name : statement.namesIn(span)) {
      if (edits.stream()
          .limit(substituted)
          .noneMatch(other -> other.span().contains(name.span()))) {
        Optional.ofNullable(editOf(name)).ifPresent(edits::add);
      }
    }
    return edits;
  }

  private @Nullable Edit editOf(Expr.Name name) {
    FromNode owner = ownerInBlock(name);
    Reference reference = statement.reference(name);
    String last = name.path().get(name.path().size() - 1);
    if (owner != null && moves(owner)) {
      Unsound.unless(!name.star());
      boolean bare = reference.column() == null && name.path().size() == 1;
      String sql =
          owner instanceof FromItem item && !bare ? qualified(item, last) : Names.quote(last);
      return replacement
          .apply(new Moved(sql, reference.column(), reference.depth() > 0))
          .replacing(name.span());
    }
    boolean qualifies =
        name.path().size() == 1 && reference.depth() == 0 && reference.column() != null;
    String qualifier =
        qualifies && owner instanceof FromItem item
            ? select.from().namespace().qualifier(item)
            : null;
    return qualifier == null ? null : Edit.prefixing(name.span(), qualifier + ".");
  }

  private Sql written(Moved value, FromItem item) {
    return moves(item) ? replacement.apply(value) : Sql.text(value.sql());
  }

  private String qualified(FromItem item, String column) {
    return Unsound.ifNull(select.from().namespace().qualifier(item)) + "." + Names.quote(column);
  }
}
