package io.dpsub.cli.workload;

import io.dpsub.cli.console.Server;
import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.StatementText;
import io.dpsub.sql.text.Token;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One query with its parameter values.
 *
 * @param origin the file and line, for messages
 * @param sql as {@code prepareStatement} takes it: {@code ?} is a marker, {@code ??} the operator
 * @param values one for each marker, as {@code setObject} takes them
 * @param searchPath the one that it was captured under, or null for the login's
 * @param captured whether the driver recorded it, so that nobody chose it
 */
public record WorkloadQuery(
    String name,
    String origin,
    String sql,
    List<@Nullable Object> values,
    @Nullable String searchPath,
    boolean captured) {

  public static WorkloadQuery of(String name, String sql, @Nullable Object... values) {
    return new WorkloadQuery(name, name, sql, Arrays.asList(values), null, false);
  }

  /** A text from pg_stat_statements, with NULL for each of its numbered markers. */
  public static WorkloadQuery ofNormalized(String sql) {
    Markers markers = new Markers(sql, false);
    return markers.bind("", "", Collections.nCopies(markers.count, null));
  }

  /** The statement as an application sends it: prepared if it has parameters, or else plain. */
  public StatementText text() {
    return text(false);
  }

  /** As above, or as a prepared statement in any case. */
  public StatementText text(boolean alwaysPrepared) {
    boolean prepared = alwaysPrepared || !values.isEmpty();
    return StatementText.of(prepared ? sql : plainSql(), prepared, true);
  }

  /** The text as a plain {@code Statement} takes it. */
  public String plainSql() {
    return Lexer.tokens(sql, true).stream()
        .map(t -> t.kind() == Token.Kind.OPERATOR ? t.text().replace("??", "?") : t.text())
        .collect(Collectors.joining());
  }

  public void bind(PreparedStatement statement) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(i + 1, values.get(i));
    }
  }

  /** The server, with the search path that this query needs. */
  public Server on(Server server) {
    return searchPath == null ? server : server.with("currentSchema", searchPath);
  }

  WorkloadQuery named(String other) {
    return new WorkloadQuery(other, origin, sql, values, searchPath, captured);
  }

  WorkloadQuery withValues(List<@Nullable Object> others) {
    return new WorkloadQuery(name, origin, sql, others, searchPath, captured);
  }
}
