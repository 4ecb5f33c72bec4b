package io.dpsub.plan.grouping;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * An order of joins in which some stretches are grouped before the rest sees them. In its text form
 * {@code 3 [2 4] (0 5)}, relation 3 looks up the aggregates of 2 and 4, and is then joined to a
 * grouped table of 0 and 5.
 */
public sealed interface GroupTree {
  /** As bits of the block. */
  long relations();

  /** A relation, or several that stay together. It is written as the first of them. */
  record Input(long relations) implements GroupTree {
    @Override
    public String toString() {
      return Integer.toString(Long.numberOfTrailingZeros(relations));
    }
  }

  /**
   * One SELECT, which joins its parts from left to right. The outermost is the block itself.
   *
   * @param lateral whether it runs for each row of the parts before it
   */
  record Group(List<GroupTree> parts, boolean lateral) implements GroupTree {
    @Override
    public long relations() {
      long relations = 0;
      for (GroupTree part : parts) {
        relations |= part.relations();
      }
      return relations;
    }

    /** The relations among its parts that no further group holds. */
    public long inputs() {
      return parts.stream().filter(Input.class::isInstance).mapToLong(GroupTree::relations).sum();
    }

    public List<Group> groups() {
      return parts.stream().filter(Group.class::isInstance).map(Group.class::cast).toList();
    }

    /** Whether it or a group inside it is lateral. */
    public boolean looksUp() {
      return lateral || groups().stream().anyMatch(Group::looksUp);
    }

    /** The relations of the input that it starts with. */
    public long first() {
      return parts.get(0) instanceof Group group ? group.first() : parts.get(0).relations();
    }

    /**
     * The trees in which one group is joined as it is, or a small one has its other form. A large
     * one would need another order inside.
     */
    public List<Group> variations() {
      List<Group> found = new ArrayList<>();
      for (int i = 0; i < parts.size(); i++) {
        if (parts.get(i) instanceof Group group) {
          found.add(with(i, group.parts));
          if (i > 0 && Long.bitCount(group.relations()) <= 2) {
            found.add(with(i, List.of(new Group(group.parts, !group.lateral))));
          }
          for (Group varied : group.variations()) {
            found.add(with(i, List.of(varied)));
          }
        }
      }
      return found;
    }

    private Group with(int index, List<GroupTree> instead) {
      List<GroupTree> changed = new ArrayList<>(parts);
      changed.remove(index);
      changed.addAll(index, instead);
      return new Group(changed, lateral);
    }

    /** The text form, as the outermost group. */
    public String shape() {
      return parts.stream().map(GroupTree::toString).collect(Collectors.joining(" "));
    }

    @Override
    public String toString() {
      return lateral ? "[" + shape() + "]" : "(" + shape() + ")";
    }
  }
}
