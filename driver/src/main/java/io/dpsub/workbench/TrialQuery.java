package io.dpsub.workbench;

import io.dpsub.sql.text.StatementText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query with its values, as a command hands it over. */
public interface TrialQuery {
  String name();

  /** As {@code prepareStatement} takes it. */
  String sql();

  /** One for each marker, as {@code setObject} takes them. */
  List<@Nullable Object> values();

  /** Null for the login's. */
  @Nullable String searchPath();

  /** The statement as an application sends it: prepared if it has parameters, or else plain. */
  default StatementText text() {
    return text(false);
  }

  /** As above, or as a prepared statement in any case. */
  StatementText text(boolean alwaysPrepared);
}
