package io.dpsub.sql.bind;

import io.dpsub.sql.text.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The relations and columns that some place in a block can see, by the server's rules. */
public record Namespace(List<FromNode> visible) {
  public static final Namespace EMPTY = new Namespace(List.of());

  /** An unqualified column name, or a relation's name with or without its schema. */
  public record Key(boolean column, @Nullable String schema, String name) {
    public static Key column(String name) {
      return new Key(true, null, name);
    }

    static Key relation(@Nullable String schema, String name) {
      return new Key(false, schema, name);
    }
  }

  /**
   * What a key finds.
   *
   * @param owner a relation, or the USING or NATURAL join that merges the column
   * @param doubted relations whose columns are not all known, so that they too might own it
   */
  public record Match(@Nullable FromNode owner, boolean ambiguous, long doubted) {
    static final Match NONE = new Match(null, false, 0);

    Match or(Match other) {
      if (other.owner == null && other.doubted == 0) {
        return this;
      }
      boolean both = owner != null && other.owner != null;
      return new Match(
          owner == null ? other.owner : owner,
          both || ambiguous || other.ambiguous,
          doubted | other.doubted);
    }

    /** Two nodes of one block never cover the same relations. */
    public boolean sameAs(Match other) {
      return ownerRelations() == other.ownerRelations()
          && ambiguous == other.ambiguous
          && doubted == other.doubted;
    }

    private long ownerRelations() {
      return owner == null ? 0 : owner.relations();
    }
  }

  public Namespace and(FromNode node) {
    List<FromNode> more = new ArrayList<>(visible);
    more.add(node);
    return new Namespace(more);
  }

  public Match find(Key key) {
    Match match = Match.NONE;
    for (FromNode node : visible) {
      match = match.or(find(node, key));
    }
    return match;
  }

  /** Adds the catalog facts that finding this column rests on. */
  public void justify(String column, Set<Claim> facts) {
    visible.forEach(node -> justify(node, column, facts));
  }

  /** The name that finds this relation and no other, ready to write, or null if there is none. */
  public @Nullable String qualifier(FromItem item) {
    String name = item.name();
    return name == null || find(Key.relation(null, name)).ambiguous() ? null : Names.quote(name);
  }

  public static Match find(FromNode node, Key key) {
    if (node instanceof BoundJoin join) {
      Match left = find(join.left(), key);
      Match right = find(join.right(), key);
      boolean merged =
          key.column()
              && (join.using().contains(key.name())
                  || (join.natural() && left.owner != null && right.owner != null));
      return merged ? new Match(join, left.ambiguous || right.ambiguous, 0) : left.or(right);
    }
    FromItem item = (FromItem) node;
    if (!key.column()) {
      boolean named =
          key.name().equals(item.name())
              && (key.schema() == null || key.schema().equals(item.schema()));
      return named ? new Match(item, false, 0) : Match.NONE;
    }
    int count = item.columns().count(key.name());
    if (count > 0) {
      return new Match(item, count > 1, 0);
    }
    return item.columns().open() ? new Match(null, false, item.relations()) : Match.NONE;
  }

  private static void justify(FromNode node, String column, Set<Claim> facts) {
    if (node instanceof BoundJoin join) {
      justify(join.left(), column, facts);
      justify(join.right(), column, facts);
    } else {
      ((FromItem) node).columns().justify(column, facts);
    }
  }
}
