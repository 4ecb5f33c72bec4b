package io.dpsub.sql;

import io.dpsub.plan.Condition;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Source;
import io.dpsub.sql.FromSyntax.Alias;
import io.dpsub.sql.FromSyntax.Item;
import io.dpsub.sql.FromSyntax.Side;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves one FROM clause into a single tree of joins. */
final class FromBinder {
  private final QueryBinder queries;
  private final Surroundings around;
  private final boolean starred;
  private final List<Input> inputs = new ArrayList<>();
  private long recursiveReferences;

  /** With {@code starred}, the block shows all its columns in their order. */
  FromBinder(QueryBinder queries, Surroundings around, boolean starred) {
    this.queries = queries;
    this.around = around;
    this.starred = starred;
  }

  /** The relations in the order written. */
  List<Input> inputs() {
    return inputs;
  }

  @Nullable FromNode bind(List<FromSyntax> items) {
    FromNode all = null;
    for (FromSyntax item : items) {
      FromNode next = bind(item, all == null ? Namespace.EMPTY : Namespace.EMPTY.and(all));
      all = all == null ? next : comma(all, next);
    }
    return all;
  }

  /**
   * A lateral relation must have what it reads in the left input of its own join, so {@code a,
   * f(a.x) JOIN b} becomes {@code (a CROSS JOIN f(a.x)) JOIN b}.
   */
  private FromNode comma(FromNode earlier, FromNode item) {
    boolean readsEarlier =
        inputsOf(item).anyMatch(input -> (input.dependencies() & earlier.relations()) != 0);
    if (!readsEarlier
        || !(item instanceof WrittenJoin join)
        || join.mergesColumns()
        || join.side.extendsLeft()) {
      return WrittenJoin.cross(earlier, item);
    }
    WrittenJoin rotated =
        new WrittenJoin(join.side, comma(earlier, join.left), join.right, List.of(), false);
    rotated.on.addAll(join.on);
    return rotated;
  }

  private Stream<Input> inputsOf(FromNode node) {
    return inputs.stream().filter(input -> (input.relations() & node.relations()) != 0);
  }

  private FromNode bind(FromSyntax syntax, Namespace toTheLeft) {
    if (syntax instanceof Item item) {
      return input(item, toTheLeft);
    }
    FromSyntax.Join join = (FromSyntax.Join) syntax;
    FromNode left = bind(join.left(), toTheLeft);
    FromNode right = bind(join.right(), toTheLeft.and(left));
    WrittenJoin bound = new WrittenJoin(join.side(), left, right, join.using(), join.natural());
    if (join.side().extendsLeft()
        && inputsOf(right).anyMatch(input -> (input.dependencies() & left.relations()) != 0)) {
      throw new Refusal(Reason.NOT_UNDERSTOOD, "LATERAL on the right of a RIGHT or FULL join");
    }
    long nullable =
        (join.side().extendsLeft() ? left.relations() : 0)
            | (join.side().extendsRight() ? right.relations() : 0);
    if ((nullable & recursiveReferences) != 0) {
      // The server rejects this, and would not once the join was simplified.
      throw new Refusal(Reason.NOT_UNDERSTOOD, "a recursive reference inside an outer join");
    }
    Expr on = join.on();
    if (on != null) {
      Namespace sides = new Namespace(List.of(left, right));
      for (Expr term : Conjunct.split(on)) {
        bound.on.add(
            new ExpressionBinder(queries, around, sides).conjunct(term, join.side() == Side.INNER));
      }
    }
    if (join.side() == Side.FULL && !bound.mergesColumns() && !canRunAsFullJoin(bound)) {
      throw new Refusal(Reason.NOT_UNDERSTOOD, "a FULL JOIN without an equality");
    }
    return bound;
  }

  /**
   * The server rejects any other full join unless it happens to simplify it away, and a rewrite
   * could change whether it does.
   */
  private static boolean canRunAsFullJoin(WrittenJoin join) {
    List<Condition> terms = join.on.stream().map(term -> term.predicate().condition()).toList();
    return terms.stream().allMatch(Shapes.TRUE::equals)
        || terms.stream()
            .anyMatch(
                term ->
                    equates(term, join.left, join.right) || equates(term, join.right, join.left));
  }

  private static boolean equates(Condition term, FromNode first, FromNode second) {
    return term instanceof Condition.Comparison comparison
        && comparison.operator() == Condition.Operator.EQUAL
        && readsOnly(comparison.left(), first)
        && readsOnly(comparison.right(), second);
  }

  private static boolean readsOnly(Operand operand, FromNode side) {
    long relations = Shapes.relationsOf(operand);
    return relations != 0 && (relations & ~side.relations()) == 0;
  }

  /** What an item reads, before its alias applies. */
  private record Reading(
      @Nullable String name,
      @Nullable String schema,
      Source source,
      Columns columns,
      @Nullable Scope lateral) {
    Reading(BoundQuery query, @Nullable Scope lateral) {
      this(
          null,
          null,
          new Source.Nested(query.query(), List.of(), query.simple()),
          query.columns(),
          lateral);
    }
  }

  private Input input(Item item, Namespace toTheLeft) {
    Reading reading = read(item, toTheLeft);
    Alias alias = item.alias();
    List<String> renamed = alias == null ? List.of() : alias.columns();
    Source source = reading.source;
    if (source instanceof Source.Nested nested && !renamed.isEmpty()) {
      source = new Source.Nested(nested.query(), renamed, nested.mergeable());
    } else if (!renamed.isEmpty()) {
      source = new Source.Unknown();
    }
    queries.statement.countRelation();
    Input input =
        new Input(
            inputs.size(),
            alias == null ? reading.name : alias.name(),
            alias == null ? reading.schema : null,
            item.span(),
            reading.columns.renamed(renamed),
            source,
            reading.lateral);
    inputs.add(input);
    return input;
  }

  private Reading read(Item item, Namespace toTheLeft) {
    if (item.content() instanceof FromSyntax.Named named) {
      return named(named.name());
    }
    if (item.content() instanceof FromSyntax.Derived derived) {
      Scope lateral = derived.lateral() ? around.scope(toTheLeft) : null;
      return new Reading(
          queries.relation(
              derived.query(), lateral == null ? around.beside() : around.within(lateral)),
          lateral);
    }
    if (item.content() instanceof FromSyntax.Functions functions) {
      ExpressionBinder arguments = new ExpressionBinder(queries, around, toTheLeft);
      functions.calls().forEach(arguments::bindEarly);
      String name =
          functions.calls().get(0) instanceof Expr.Apply call && call.is(Expr.Form.CALL)
              ? call.name()
              : null;
      return new Reading(name, null, new Source.Unknown(), Columns.UNKNOWN, arguments.scope);
    }
    FromSyntax.AliasedJoin join = (FromSyntax.AliasedJoin) item.content();
    Alias alias = Objects.requireNonNull(item.alias());
    boolean showsOrder =
        starred || !alias.columns().isEmpty() || around.mentions().wholeRows.contains(alias.name());
    return new Reading(
        new BlockBinder(queries, around.beside()).aliasedJoin(join, showsOrder), null);
  }

  private Reading named(RelationName name) {
    Surroundings.Cte cte = around.cte(name);
    if (cte != null) {
      recursiveReferences |= cte.source() instanceof Source.Unknown ? 1L << inputs.size() : 0;
      return new Reading(name.name(), null, cte.source(), cte.columns(), null);
    }
    Table table = queries.catalog.table(name);
    return new Reading(
        name.name(), table.schema(), queries.stored(table), Columns.stored(name, table), null);
  }
}
