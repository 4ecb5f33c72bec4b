package io.dpsub.rewrite;

import io.dpsub.sql.bind.BoundStatement;
import java.util.List;
import java.util.Optional;

/**
 * Turns a statement into another with the same answer, from text to text. The result is bound
 * afresh, so a rule needs no knowledge of the others.
 */
public interface Rule {
  /** Public: options, plans and explanations use it. */
  String name();

  /**
   * Every place where the rule is sound, whatever the statistics say. Recipes refer to sites by
   * number, so statements that differ only in constants should list theirs alike.
   */
  List<Site> sites(BoundStatement statement);

  /** At least so many of the {@link #sites}, if there are. The rest need not be worked out. */
  default List<Site> firstSites(BoundStatement statement, int count) {
    return sites(statement);
  }

  /** Whether other rules can gain from its result where it gains nothing itself. */
  default boolean opensWay() {
    return false;
  }

  /** The site of a step that has a shape; nothing unless the rule is sound there. */
  default Optional<Site> shaped(BoundStatement statement, Step step) {
    return Optional.empty();
  }
}
