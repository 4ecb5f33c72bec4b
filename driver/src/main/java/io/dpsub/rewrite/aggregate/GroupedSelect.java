package io.dpsub.rewrite.aggregate;

import io.dpsub.plan.grouping.GroupTree;
import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.FromList;
import io.dpsub.rewrite.parts.Renaming;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.syntax.Expr;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One SELECT of a form: the block itself, or a group inside it. A group has a row for each
 * combination of the values that are named outside it, so any join gives the same rows as before,
 * only fewer times.
 */
final class GroupedSelect {
  final TreeWriting writing;
  final GroupTree.Group tree;
  final boolean optional;
  final Renaming renaming;
  final FromList from = new FromList();
  final List<Sql> where = new ArrayList<>();
  final List<GroupedSelect> groups = new ArrayList<>();

  /** What a row must meet to be counted or summed, if something repeats the rows. */
  final List<Sql> countsOnlyIf = new ArrayList<>();

  /** The columns outside a lateral group that its conditions name. */
  final Set<ItemColumn> parameters = new HashSet<>();

  private final @Nullable GroupedSelect parent;
  private final @Nullable GroupColumns columns;

  /** The relations that it can name by their own names. */
  private final long direct;

  private final Set<ItemColumn> notNull = new HashSet<>();

  GroupedSelect(
      TreeWriting writing, GroupTree.Group tree, @Nullable GroupedSelect parent, boolean optional) {
    this.writing = writing;
    this.tree = tree;
    this.parent = parent;
    this.optional = optional;
    BlockEdit edit = writing.edit();
    columns = parent == null ? null : new GroupColumns(edit);
    direct = tree.inputs() | (parent != null && tree.lateral() ? parent.direct : 0);
    renaming =
        new Renaming(
            edit,
            edit.select(),
            ~direct,
            moved -> column(Unsound.NOT_A_COLUMN.ifNull(moved.column()), true));
  }

  static GroupedSelect outermost(TreeWriting writing, GroupTree.Group tree) {
    GroupedSelect top = new GroupedSelect(writing, tree, null, false);
    new GroupJoins(top, writing.filters(), 0, Map.of()).write(0);
    return top;
  }

  GroupColumns columns() {
    return Objects.requireNonNull(columns);
  }

  /**
   * A group as an item of FROM. It is written last, and so has whatever was asked of it by then.
   */
  Sql table() {
    return out ->
        Sql.of(
                (tree.lateral() ? "LATERAL " : "") + "(SELECT %s FROM %s%s %s) %s",
                columns().selectList(),
                from.sql(),
                Sql.where(where),
                columns().grouping(),
                Sql.text(columns().alias))
            .accept(out);
  }

  /** The group among its parts that has all of these relations, if any. */
  @Nullable GroupedSelect holder(long relations) {
    return groups.stream()
        .filter(group -> relations != 0 && (relations & ~group.tree.relations()) == 0)
        .findFirst()
        .orElse(null);
  }

  /** The group that can compute a key. For a missing partner its columns are NULL. */
  @Nullable GroupedSelect holder(Expr key) {
    GroupedBlock block = writing.block();
    GroupedSelect group = holder(block.statement.relationsNamed(block.select, key.span()));
    return group == null
            || (group.optional
                && (key.nodes().stream().anyMatch(Expr.Parameter.class::isInstance)
                    || (block.rejection.nulledBy(key) & group.tree.relations()) == 0))
        ? null
        : group;
  }

  /**
   * A column as this SELECT names it.
   *
   * @param identical false if any equal value will do
   */
  Sql column(ItemColumn column, boolean identical) {
    long relation = column.item().relations();
    if ((relation & direct) != 0) {
      return renaming.column(column);
    }
    GroupedSelect group = holder(relation);
    if (group == null) {
      Unsound.JOINS.unless(tree.lateral() && (relation & tree.relations()) == 0);
      return Unsound.JOINS.ifNull(parent).column(column, identical);
    }
    Sql inside = group.column(column, identical);
    if (identical) {
      group.columns().keepApart(column, inside);
    }
    group.columns().keyColumns.add(column);
    return group.columns().key(inside);
  }

  /** A key of the block's GROUP BY, computed as deep down as it can be. */
  Sql key(Expr key) {
    ItemColumn column = writing.block().statement.column(key);
    if (column != null) {
      return column(column, false);
    }
    GroupedSelect group = holder(key);
    return group == null ? renaming.value(key) : group.columns().key(group.key(key));
  }

  /** Spares a group the rows that an equality outside it would drop. */
  void dropNulls(ItemColumn column) {
    if ((column.item().relations() & tree.inputs()) != 0 && notNull.add(column)) {
      where.add(Sql.of("%s IS NOT NULL", renaming.column(column)));
    }
  }

  /** Notes that its own conditions drop those rows. */
  void hasNoNulls(ItemColumn column) {
    notNull.add(column);
  }
}
