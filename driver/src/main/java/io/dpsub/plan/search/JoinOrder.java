package io.dpsub.plan.search;

import io.dpsub.plan.JoinTree;
import java.util.HashSet;
import java.util.Set;

/** The bare shape of a join tree over relation indexes. Its text form is {@code ((0 2) 1)}. */
public sealed interface JoinOrder {
  /** One relation, by its index in the block. */
  record Leaf(int relation) implements JoinOrder {
    public Leaf {
      if (relation < 0 || relation >= Long.SIZE) {
        throw new IllegalArgumentException("No relation has the index " + relation);
      }
    }

    @Override
    public String toString() {
      return Integer.toString(relation);
    }
  }

  /** A join of any kind. */
  record Pair(JoinOrder left, JoinOrder right) implements JoinOrder {
    @Override
    public String toString() {
      return "(" + left + " " + right + ")";
    }
  }

  /** The relations at the leaves, as a bit mask. */
  default long relations() {
    return this instanceof Pair pair
        ? pair.left().relations() | pair.right().relations()
        : 1L << ((Leaf) this).relation();
  }

  /** The sets that it joins, which is all that a pin keeps of it: the server picks the sides. */
  default Set<Long> joinedSets() {
    Set<Long> sets = new HashSet<>();
    if (this instanceof Pair pair) {
      sets.add(relations());
      sets.addAll(pair.left().joinedSets());
      sets.addAll(pair.right().joinedSets());
    }
    return sets;
  }

  static JoinOrder of(JoinTree tree) {
    return tree instanceof JoinTree.Join join
        ? new Pair(of(join.left()), of(join.right()))
        : new Leaf(((JoinTree.Leaf) tree).relation());
  }

  /**
   * Reads the text form.
   *
   * @throws IllegalArgumentException if the text is no order of at most 64 relations
   */
  static JoinOrder parse(String text) {
    return new JoinOrderParser(text).parse();
  }
}
