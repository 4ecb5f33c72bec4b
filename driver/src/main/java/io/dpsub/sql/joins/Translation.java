package io.dpsub.sql.joins;

import io.dpsub.plan.Block;
import io.dpsub.plan.Condition;
import io.dpsub.plan.Predicate;
import io.dpsub.plan.Query;
import io.dpsub.plan.Source;
import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Refusal;
import io.dpsub.stats.Column;
import io.dpsub.stats.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers the blocks, edits and claims of one statement while its queries are translated. */
final class Translation {
  final BoundStatement statement;
  final NullRejection strictness;
  final List<Block> blocks = new ArrayList<>();
  final Map<Integer, BlockText> texts = new HashMap<>();
  final List<Edit> edits = new ArrayList<>();
  final Set<Claim> claims = new HashSet<>();

  /** The most units that some block can put in another order. */
  int largestJoin;

  /** Why a block that could have been ordered is not. */
  @Nullable Refusal heldBack;

  private final IdentityHashMap<BoundQuery, Translated> queries = new IdentityHashMap<>();
  private int predicates;

  /**
   * A query as the planner sees it.
   *
   * @param simple whether it only joins and filters, so that the server can merge it into another
   * @param correlations for the body of EXISTS, the equalities that tie it to the enclosing block
   */
  record Translated(Query query, boolean simple, List<Conjunct.Pair> correlations) {}

  Translation(BoundStatement statement) {
    this.statement = statement;
    strictness = new NullRejection(statement);
  }

  Predicate predicate(long named, long rejectsNullsOf, Condition condition) {
    return new Predicate(predicates++, named, rejectsNullsOf, condition);
  }

  void put(BoundQuery query, Translated translated) {
    queries.put(query, translated);
  }

  /** Queries are translated before those that read them. */
  Translated query(BoundQuery query) {
    return Objects.requireNonNull(queries.get(query));
  }

  Source source(FromItem item) {
    BoundQuery body = item.query();
    List<String> renamed = item.columnAliases();
    if (body == null) {
      Table table = item.table();
      return table == null ? new Source.Unknown() : new Source.Stored(table);
    }
    Translated nested = query(body);
    List<String> names = List.of();
    boolean materialized = false;
    if (item.origin() instanceof Origin.Stored view) {
      names = view.table().columns().stream().map(Column::name).toList();
    } else if (item.origin() instanceof Origin.Cte read) {
      names = read.cte().syntax().columns();
      materialized = !read.cte().inlined();
    }
    return new Source.Nested(
        nested.query(),
        renamed.isEmpty() ? names : renamed,
        nested.simple() && !materialized,
        materialized);
  }
}
