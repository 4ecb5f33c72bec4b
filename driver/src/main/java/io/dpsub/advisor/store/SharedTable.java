package io.dpsub.advisor.store;

import io.dpsub.sql.text.Names;
import io.dpsub.stats.RelationName;
import java.util.List;
import java.util.Objects;

/** The table that holds shared plans, and the SQL that creates it. */
public record SharedTable(RelationName name) {
  /** Its owner is exempt from the policy, or else a backup under that role would fail. */
  public List<String> definition() {
    return List.of(
        """
        CREATE TABLE %s (
          login name NOT NULL DEFAULT session_user,
          id text NOT NULL,
          format integer NOT NULL,
          decided boolean NOT NULL DEFAULT false,
          written timestamptz NOT NULL DEFAULT now(),
          plans text NOT NULL,
          PRIMARY KEY (login, id)
        )"""
            .formatted(this),
        "ALTER TABLE " + this + " ENABLE ROW LEVEL SECURITY",
        "CREATE POLICY own_login ON " + this + " USING (login = session_user)");
  }

  /** What a login needs to read and write its own rows. The grantee is SQL. */
  public List<String> grants(String grantee) {
    return List.of(
        "GRANT USAGE ON SCHEMA " + schema() + " TO " + grantee,
        "GRANT SELECT, INSERT, UPDATE, DELETE ON " + this + " TO " + grantee);
  }

  /** For people. */
  public String place() {
    return "table " + this;
  }

  /** As SQL writes it. */
  public String schema() {
    return Names.quote(Objects.requireNonNull(name.schema()));
  }

  @Override
  public String toString() {
    return Names.quote(name);
  }
}
