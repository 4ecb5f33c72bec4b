package io.dpsub.rewrite.parts;

import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Span;
import io.dpsub.sql.text.SqlWriter;
import java.util.ArrayList;
import java.util.List;

/** For blocks that read the same relations, in the same order, under aliases of their own. */
public final class Aliases {
  private Aliases() {}

  /** Equal for pieces that differ only in their blocks' aliases. Two markers always differ. */
  public static Object ignoring(BoundStatement statement, BoundSelect block, Span span) {
    List<Edit> edits = new ArrayList<>();
    for (FromItem item : block.fromItems()) {
      edits.add(
          Sql.of("%s %s", Sql.copy(item.contentSpan()), Sql.text(item.columnAliases().toString()))
              .replacing(item.span()));
    }
    for (Expr.Name name : statement.namesIn(span)) {
      ItemColumn column = statement.column(name);
      if (column == null && statement.relationsNamed(block, name.span()) != 0) {
        return span;
      }
      if (column != null && block.from().owns(column)) {
        edits.add(
            Edit.replacing(
                name.span(), "#" + column.item().index() + "." + Names.quote(column.name())));
      }
    }
    return new SqlWriter(statement.text()).copy(span, edits).result();
  }

  /** Copies the text of one block so that it names the relations of another. */
  public static Renaming of(BlockEdit edit, BoundSelect block, BoundSelect other) {
    Renaming there = new Renaming(edit, other);
    return new Renaming(
        edit,
        block,
        -1,
        value -> {
          ItemColumn column = Unsound.ifNull(value.column());
          Unsound.unless(!value.inSubquery());
          return there.column(
              new ItemColumn(other.fromItems().get(column.item().index()), column.name()));
        });
  }
}
