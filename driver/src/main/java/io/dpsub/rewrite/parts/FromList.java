package io.dpsub.rewrite.parts;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes a chain of joins, with commas where no left join is in the way: those leave the server
 * free.
 */
public final class FromList {
  /**
   * @param relations those of the block that it stands for
   * @param needs those that its condition names
   */
  private record Entry(Sql input, @Nullable List<Sql> on, long relations, long needs) {}

  private final List<Entry> entries = new ArrayList<>();

  public static FromList of(List<JoinChain.Link> links, Renaming renaming) {
    return new FromList().add(links, renaming);
  }

  public FromList add(List<JoinChain.Link> links, Renaming renaming) {
    for (JoinChain.Link link : links) {
      List<Sql> on = link.optional() ? renaming.conjuncts(link.conditions()) : null;
      add(renaming.from(link.node()), on, link.relations(), JoinChain.named(link.conditions()));
    }
    return this;
  }

  public FromList cross(Sql input, long relations) {
    return add(input, null, relations, 0);
  }

  /** The condition is null for an input that is crossed. */
  public FromList add(Sql input, @Nullable List<Sql> on, long relations, long needs) {
    entries.add(new Entry(input, on, relations, needs));
    return this;
  }

  public Sql sql() {
    List<Sql> parts = new ArrayList<>();
    long before = 0;
    for (int i = 0; i < entries.size(); i++) {
      Entry entry = entries.get(i);
      if (entry.on != null) {
        // A left join needs a row to its left, even if all that it names is outside.
        parts.add(
            Sql.of(
                i == 0 ? "(SELECT) dpsub_row LEFT JOIN %s ON %s" : " LEFT JOIN %s ON %s",
                entry.input,
                Sql.and(entry.on)));
      } else {
        long neededLater =
            entries.stream().skip(i).mapToLong(Entry::needs).reduce(0, (a, b) -> a | b);
        parts.add(
            Sql.of(
                i == 0 ? "%s" : (neededLater & before) == 0 ? ", %s" : " CROSS JOIN %s",
                entry.input));
      }
      before |= entry.relations;
    }
    return Sql.joined("", parts);
  }
}
