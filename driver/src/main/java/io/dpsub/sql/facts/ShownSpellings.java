package io.dpsub.sql.facts;

import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.FromNode;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.bind.OutputColumn;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Keywords;
import io.dpsub.stats.Witness;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A group, DISTINCT, UNION, min or max keeps one of several equal values, and the plan decides
 * which. This follows such a <i>picked</i> value up to where its {@link Notation} could be seen.
 */
final class ShownSpellings {
  private static final Set<String> EXTREMES =
      Keywords.words("min max range_agg range_intersect_agg");

  private final Notations notations;
  private final BoundStatement statement;
  private final Set<Witness> witnesses;
  private final Set<ItemColumn> pickedKeys = new HashSet<>();
  private final Set<OutputColumn> pickedOutputs =
      Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<BoundQuery> picking = Collections.newSetFromMap(new IdentityHashMap<>());

  private ShownSpellings(Notations notations, Set<Witness> witnesses) {
    this.notations = notations;
    this.witnesses = witnesses;
    statement = notations.statement();
  }

  /** The keys that rule a choice out add their witnesses. */
  static boolean any(Notations notations, Set<Witness> witnesses) {
    ShownSpellings search = new ShownSpellings(notations, witnesses);
    BoundStatement statement = notations.statement();
    return !statement.selects().stream().allMatch(search::notesKeys)
        || statement.queries().stream().anyMatch(search::shows)
        || search.picking.contains(statement.query());
  }

  /** False if a key cannot be followed. */
  private boolean notesKeys(BoundSelect select) {
    for (BoundSelect.Key key : select.groupKeys()) {
      if ((key.certain() && notations.of(statement.asOutput(key)).isSingle())
          || holds(TieProof.forGroups(notations, select, key))) {
        continue;
      }
      ItemColumn column = statement.column(key);
      if (column == null) {
        return false;
      }
      pickedKeys.add(column);
    }
    return true;
  }

  private boolean holds(Optional<Set<Witness>> proof) {
    proof.ifPresent(witnesses::addAll);
    return proof.isPresent();
  }

  /** Notes which of its outputs are picked, after those of the queries that it reads. */
  private boolean shows(BoundQuery query) {
    if (query instanceof BoundSelect select) {
      if (Stream.concat(select.from().terms().stream(), select.where().stream())
              .anyMatch(term -> usesPicked(term, false))
          || Stream.concat(select.items().stream(), select.rest().stream())
              .anyMatch(term -> usesPicked(term, true))) {
        return true;
      }
      select.outputs().stream()
          .filter(output -> isPicked(output, select))
          .forEach(pickedOutputs::add);
      boolean unlisted = !select.hidesOutputs() && !select.listsAllOutputs();
      if (select.outputs().stream().anyMatch(pickedOutputs::contains)
          || (unlisted && (select.mergesRows() || anyPicks(select.fromItems())))) {
        picking.add(select);
      }
    } else if (query instanceof BoundQuery.Compound compound) {
      if (merges(compound) || compound.arms().stream().anyMatch(picking::contains)) {
        picking.add(compound);
      }
    } else if (anyPicks(query.fromItems())
        || query.terms().stream()
            .anyMatch(term -> usesPicked(term, false) || isPicked(term.expression(), false))) {
      return true;
    }
    return picking.contains(query) && isSeen(query);
  }

  /** By something that this search does not follow. */
  private boolean isSeen(BoundQuery query) {
    Expr.Use use = query.place().use();
    if (use == null) {
      return statement.fromItems().stream()
          .anyMatch(item -> item.origin() instanceof Origin.Recursion);
    }
    return switch (use) {
      case EXISTS, SCALAR -> false;
      case ARRAY -> true;
      default -> query.columns().names().size() > 1 || !notations.of(query, 0).comparesByValue();
    };
  }

  private boolean merges(BoundQuery.Compound compound) {
    BoundQuery first = compound;
    while (first instanceof BoundQuery.Compound nested) {
      first = nested.arms().get(0);
    }
    int width =
        first instanceof BoundSelect select
            ? select.outputs().size()
            : first.columns().names().size();
    return ((QuerySyntax.Compound) compound.syntax().body()).comparesRows()
        && IntStream.range(0, Math.max(1, width))
            .anyMatch(i -> !notations.of(compound, i).isSingle());
  }

  private boolean anyPicks(List<FromItem> items) {
    return items.stream().anyMatch(item -> picking.contains(item.query()));
  }

  /** Whether it computes something from a picked value, other than a comparison or a count. */
  private boolean usesPicked(Term term, boolean grouped) {
    Set<Expr> ungrouped = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Expr node : term.nodes()) {
      if (statement.catalog().isAggregate(node) || ungrouped.contains(node)) {
        ungrouped.addAll(node.arguments());
      }
      for (Expr part : node.arguments()) {
        if (isPicked(part, grouped && !ungrouped.contains(part)) && !ignoresSpelling(node, part)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean ignoresSpelling(Expr node, Expr part) {
    if (!(node instanceof Expr.Apply apply)) {
      return notations.of(part).comparesByValue();
    }
    boolean compares =
        node.isComparison() || node.is(Expr.Form.BETWEEN) || node.is(Expr.Form.IN_LIST);
    Expr.Window window = apply.call() == null ? null : apply.call().window();
    return node.is(Expr.Form.IS_NULL)
        || apply.name().equals("count")
        || (compares && notations.of(part).comparesByValue())
        || (window != null && window.expressions().contains(part));
  }

  private boolean isPicked(OutputColumn output, BoundSelect select) {
    if (select.mergesRows()
        && !notations.of(output).isSingle()
        && !holds(TieProof.forDistinct(notations, select, output))) {
      return true;
    }
    if (output.value() != null) {
      return isPicked(output.value(), true);
    }
    return output.column() == null ? anyPicks(select.fromItems()) : isPicked(output.column(), true);
  }

  /** With {@code grouped}, a column of its own query stands for a group's key. */
  private boolean isPicked(Expr value, boolean grouped) {
    if (value instanceof Expr.Name name) {
      List<ItemColumn> columns = notations.columns(name);
      FromNode owner = statement.reference(name).owner();
      boolean outer = statement.reference(name).depth() > 0;
      return columns.isEmpty()
          ? anyPicks(owner == null ? statement.fromItems() : owner.items())
          : columns.stream().anyMatch(column -> isPicked(column, grouped || outer));
    }
    if (value instanceof Expr.Subquery subquery) {
      return subquery.use() == Expr.Use.SCALAR && picking.contains(statement.body(subquery));
    }
    return value instanceof Expr.Apply apply
        && apply.call() != null
        && !apply.name().equals("count")
        && (EXTREMES.contains(apply.name()) || apply.call().distinct())
        && apply.values().stream().anyMatch(each -> !notations.of(each).isSingle());
  }

  private boolean isPicked(ItemColumn column, boolean grouped) {
    if (grouped && pickedKeys.contains(column)) {
      return true;
    }
    OutputColumn output = column.output();
    return picking.contains(column.item().query())
        && (output == null ? !notations.of(column).isSingle() : pickedOutputs.contains(output));
  }
}
