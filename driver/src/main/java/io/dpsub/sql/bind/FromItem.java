package io.dpsub.sql.bind;

import io.dpsub.sql.syntax.FromSyntax;
import io.dpsub.sql.text.Span;
import io.dpsub.stats.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One relation of a block. */
public final class FromItem implements FromNode {
  private final int index;
  private final FromSyntax.Item syntax;
  private final @Nullable String name;
  private final Origin origin;
  private final Columns columns;
  private final @Nullable Scope lateralScope;
  private final boolean editable;

  FromItem(
      int index,
      FromSyntax.Item syntax,
      @Nullable String name,
      Origin origin,
      Columns columns,
      @Nullable Scope lateralScope,
      boolean editable) {
    this.editable = editable;
    this.index = index;
    this.syntax = syntax;
    this.name = name;
    this.origin = origin;
    this.columns = columns;
    this.lateralScope = lateralScope;
  }

  /** Its place in its block, which is also its bit. */
  public int index() {
    return index;
  }

  @Override
  public long relations() {
    return 1L << index;
  }

  /** Takes in its alias. */
  public Span span() {
    return syntax.span();
  }

  /** Leaves out its alias. */
  public Span contentSpan() {
    return syntax.contentSpan();
  }

  @Override
  public List<FromItem> items() {
    return List.of(this);
  }

  /** What qualifies its columns, if anything does. */
  public @Nullable String name() {
    return name;
  }

  /** Where its alias has its name; null without an alias. */
  public @Nullable Span nameSpan() {
    FromSyntax.Alias alias = syntax.alias();
    return alias == null ? null : alias.nameSpan();
  }

  /** False inside a view or policy. */
  public boolean editable() {
    return editable;
  }

  /** Its schema, if a three-part name may refer to it. */
  @Nullable String schema() {
    return syntax.alias() == null && origin instanceof Origin.Stored stored
        ? stored.table().schema()
        : null;
  }

  /** The names that its alias gives to the first columns. */
  public List<String> columnAliases() {
    FromSyntax.Alias alias = syntax.alias();
    return alias == null ? List.of() : alias.columns();
  }

  public Origin origin() {
    return origin;
  }

  public Columns columns() {
    return columns;
  }

  /** The names that it took from its surroundings, if it may see its siblings. */
  public @Nullable Scope lateralScope() {
    return lateralScope;
  }

  /** The relations that must stand to its left. */
  public long dependencies() {
    return lateralScope == null ? 0 : lateralScope.relations() | lateralScope.doubted();
  }

  /** The query behind it, if there is one that is understood. */
  public @Nullable BoundQuery query() {
    if (origin instanceof Origin.Stored stored) {
      return stored.definition();
    }
    if (origin instanceof Origin.Cte read) {
      return read.cte().query();
    }
    return origin instanceof Origin.Derived derived ? derived.query() : null;
  }

  /**
   * The table that it reads under the table's own column names; null for a view or anything else.
   */
  public @Nullable Table table() {
    return origin instanceof Origin.Stored stored
            && stored.table().viewDefinition() == null
            && columnAliases().isEmpty()
        ? stored.table()
        : null;
  }

  /** Whether it is a view of which only the outline is known. */
  public boolean isUnreadView() {
    return origin instanceof Origin.Stored stored
        && stored.table().viewDefinition() != null
        && stored.definition() == null;
  }
}
