package io.dpsub.rewrite.parts;

import io.dpsub.rewrite.Unsound;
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
    List<FromItem> items = new ArrayList<>(block.fromItems());
    statement.fromItems().stream()
        .filter(
            item ->
                item.editable() && span.contains(item.span()) && !block.fromItems().contains(item))
        .forEach(items::add);
    List<Edit> edits = new ArrayList<>();
    for (FromItem item : items) {
      edits.add(
          new Edit(
              item.span(), out -> out.copy(item.contentSpan()).text(" " + item.columnAliases())));
    }
    for (Expr.Name name : statement.namesIn(span)) {
      ItemColumn column = statement.column(name);
      int index =
          statement.reference(name).owner() instanceof FromItem owner ? items.indexOf(owner) : -1;
      if (index >= 0 && column == null) {
        return span;
      } else if (index >= 0 && column != null) {
        edits.add(Edit.replacing(name.span(), "#" + index + "." + Names.quote(column.name())));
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
          ItemColumn column = Unsound.NOT_A_COLUMN.ifNull(value.column());

          return there.column(
              new ItemColumn(other.fromItems().get(column.item().index()), column.name()));
        });
  }
}
