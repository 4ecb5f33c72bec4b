package io.dpsub.advisor.store;

import java.util.List;
import java.util.Optional;

/**
 * The content of a file or row.
 *
 * <p>What earlier versions stored is never changed, since they may still be running. It is read
 * until the statement is first written in today's format, and from then on no longer counts.
 *
 * @param forgotten whether it only says that the statement's older file or row no longer counts
 */
record PlanFile(StoredStatement statement, boolean forgotten) {
  static PlanFile of(StoredStatement statement) {
    return new PlanFile(statement, false);
  }

  static PlanFile forgetting(StatementId id) {
    return new PlanFile(StoredStatement.empty(id, ""), true);
  }

  PlanFile withoutTried() {
    List<StoredVerdict> winners =
        statement.verdicts().stream().map(StoredVerdict::withoutTried).toList();
    return new PlanFile(statement.replacing(winners).noting(Notes.NONE), forgotten);
  }

  Optional<StoredStatement> visible() {
    return forgotten ? Optional.empty() : Optional.of(statement);
  }

  /** Whether a command has edited it since the import, which without it would be undone. */
  boolean overrules(PlanFile older) {
    return forgotten || statement.revision() != older.statement.revision();
  }
}
