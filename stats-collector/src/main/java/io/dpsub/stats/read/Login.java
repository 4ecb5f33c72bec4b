package io.dpsub.stats.read;

import io.dpsub.sql.text.Names;
import io.dpsub.stats.SessionContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a new session starts, which with a {@link SessionContext} decides what a name means.
 *
 * @param role the current user, which differs from the login user if a default role is set
 */
public record Login(String user, String role, String searchPath) {
  private static final String SYSTEM_SCHEMA = "pg_catalog";
  private static final Pattern ELEMENT = Pattern.compile("\"(?:[^\"]++|\"\")*+\"|[^,\\s]+");

  /** The schemas in which the server looks for an unqualified name, in order. */
  public List<String> schemas(SessionContext session) {
    List<String> schemas = new ArrayList<>();
    Matcher element = ELEMENT.matcher(Objects.requireNonNullElse(session.searchPath(), searchPath));
    while (element.find()) {
      String schema = Names.parse(element.group());
      schemas.add(schema.equals("$user") ? currentUser(session) : schema);
    }
    if (!schemas.contains(SYSTEM_SCHEMA)) {
      schemas.add(0, SYSTEM_SCHEMA);
    }
    return schemas;
  }

  private String currentUser(SessionContext session) {
    String chosen = Objects.requireNonNullElse(session.role(), role);
    return chosen.equals("none") ? user : chosen;
  }
}
