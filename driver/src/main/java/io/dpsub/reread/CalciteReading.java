package io.dpsub.reread;

import io.dpsub.plan.JoinKind;
import io.dpsub.reread.ReadQuery.ReadBlock;
import io.dpsub.reread.ReadQuery.ReadFilter;
import io.dpsub.reread.ReadQuery.ReadItem;
import io.dpsub.reread.ReadQuery.ReadJoin;
import io.dpsub.reread.ReadQuery.ReadRelation;
import io.dpsub.rewrite.parts.KeyLimit;
import io.dpsub.sql.facts.Page;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.jspecify.annotations.Nullable;

/**
 * Turns Calcite's tree of a masked text into a {@link ReadQuery}. No other class names Calcite.
 *
 * @param ctes those in reach, by name
 */
record CalciteReading(Map<String, Supplier<@Nullable ReadQuery>> ctes) {
  static ReadQuery of(String masked) {
    try {
      return new CalciteReading(Map.of()).query(SqlParser.create(masked).parseStmt(), List.of());
    } catch (SqlParseException e) {
      throw new UnknownSyntaxException(
          String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
    }
  }

  /** As in the server, sort keys outside the parentheses belong to the SELECT inside. */
  private ReadQuery query(SqlNode node, List<SqlNode> sortKeys) {
    if (node instanceof SqlOrderBy sorted) {
      List<SqlNode> keys = new ArrayList<>(sortKeys);
      keys.add(sorted.orderList);
      return query(sorted.query, keys);
    }
    if (node instanceof SqlWith with) {
      return under(with.withList).query(with.body, sortKeys);
    }
    List<ReadBlock> blocks = new ArrayList<>();
    if (node instanceof SqlSelect select) {
      List<ReadQuery> subqueries = new ArrayList<>();
      SqlNode from = select.getFrom();
      ReadItem item = from == null ? null : item(from, subqueries);
      if (item instanceof ReadRelation level
          && (Page.ALIAS.equals(level.label()) || KeyLimit.ALIAS.equals(level.label()))) {
        // What checks a page's edges, or counts keys, is no block of the recipe.
        return Objects.requireNonNull(level.body().get());
      }
      addSubqueries(select.getSelectList(), subqueries);
      addSubqueries(select.getWhere(), subqueries);
      sortKeys.forEach(key -> addSubqueries(key, subqueries));
      blocks.add(new ReadBlock(item, subqueries));
    } else if (node.isA(SqlKind.SET_QUERY)) {
      ((SqlCall) node)
          .getOperandList()
          .forEach(arm -> blocks.addAll(query(arm, List.of()).blocks()));
    }
    return new ReadQuery(blocks);
  }

  private CalciteReading under(SqlNodeList definitions) {
    List<SqlWithItem> items = definitions.stream().map(SqlWithItem.class::cast).toList();
    Map<String, ReadQuery> bodies = new HashMap<>();
    Map<String, Supplier<@Nullable ReadQuery>> all = new HashMap<>(ctes);
    items.forEach(item -> all.put(item.name.getSimple(), () -> bodies.get(item.name.getSimple())));
    Map<String, Supplier<@Nullable ReadQuery>> earlier = new HashMap<>(ctes);
    for (SqlWithItem item : items) {
      String name = item.name.getSimple();
      CalciteReading inside = new CalciteReading(item.recursive.booleanValue() ? all : earlier);
      bodies.put(name, inside.query(item.query, List.of()));
      earlier.put(name, () -> bodies.get(name));
    }
    return new CalciteReading(all);
  }

  private ReadItem item(SqlNode node, List<ReadQuery> subqueries) {
    if (node instanceof SqlJoin join) {
      return join(join, subqueries);
    }
    if (node instanceof SqlCall as && as.getKind() == SqlKind.AS) {
      return relation(as.operand(0), as.<SqlIdentifier>operand(1).getSimple(), subqueries);
    }
    return relation(node, null, subqueries);
  }

  private ReadRelation relation(SqlNode node, @Nullable String alias, List<ReadQuery> subqueries) {
    if (node instanceof SqlIdentifier qualified) {
      String name = qualified.names.get(qualified.names.size() - 1);
      String label = Objects.requireNonNullElse(alias, name);
      Supplier<@Nullable ReadQuery> cte = qualified.isSimple() ? ctes.get(name) : null;
      return cte == null
          ? new ReadRelation(label, name, () -> null)
          : new ReadRelation(label, null, cte);
    }
    if (node.isA(SqlKind.QUERY)) {
      ReadQuery body = query(node, List.of());
      return new ReadRelation(alias, null, () -> body);
    }
    addSubqueries(node, subqueries);
    return new ReadRelation(alias, null, () -> null);
  }

  private ReadItem join(SqlJoin join, List<ReadQuery> subqueries) {
    JoinType type = join.getJoinType();
    SqlNode condition = join.getCondition();
    if ((condition == null)
        != (join.isNatural() || type == JoinType.CROSS || type == JoinType.COMMA)) {
      throw new UnknownSyntaxException("a join inside another without parentheses");
    }
    ReadItem left = item(join.getLeft(), subqueries);
    ReadItem right = item(join.getRight(), subqueries);
    List<ReadQuery> tested = new ArrayList<>();
    addSubqueries(condition, tested);
    subqueries.addAll(tested);
    if (type == JoinType.INNER
        && condition != null
        && right.toString().startsWith("dpsub_filter")) {
      return new ReadFilter(left, condition.getKind() == SqlKind.NOT, tested);
    }
    return switch (type) {
      case LEFT -> new ReadJoin(JoinKind.LEFT, left, right, false);
      case RIGHT -> new ReadJoin(JoinKind.LEFT, right, left, true);
      case FULL -> new ReadJoin(JoinKind.FULL, left, right, false);
      default -> new ReadJoin(JoinKind.INNER, left, right, false);
    };
  }

  private void addSubqueries(@Nullable SqlNode expression, List<ReadQuery> subqueries) {
    if (expression instanceof SqlNodeList list) {
      list.forEach(each -> addSubqueries(each, subqueries));
    } else if (expression instanceof SqlCall call && call.isA(SqlKind.QUERY)) {
      subqueries.add(query(call, List.of()));
    } else if (expression instanceof SqlCall call) {
      call.getOperandList().forEach(each -> addSubqueries(each, subqueries));
    }
  }
}
