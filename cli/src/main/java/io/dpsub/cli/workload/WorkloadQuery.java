package io.dpsub.cli.workload;

import io.dpsub.cli.console.Server;
import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.StatementText;
import io.dpsub.sql.text.Token;
import io.dpsub.workbench.TrialQuery;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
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
 * @param calls how many runs of the application it stands for, or 0 if that is not known
 */
public record WorkloadQuery(
    String name,
    String origin,
    String sql,
    List<@Nullable Object> values,
    @Nullable String searchPath,
    boolean captured,
    double calls)
    implements TrialQuery {
  public static WorkloadQuery of(String name, String sql, @Nullable Object... values) {
    return new WorkloadQuery(name, name, sql, Arrays.asList(values), null, false, 0);
  }

  /** A text from pg_stat_statements, with NULL for each of its numbered markers. */
  public static WorkloadQuery ofNormalized(String sql) {
    Markers markers = new Markers(sql, false);
    return markers.bind("", "", Collections.nCopies(markers.count, null));
  }

  @Override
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

  /** The same query with a text and markers that were spliced from those of {@link #text()}. */
  public WorkloadQuery rewritten(RewrittenSql other) {
    List<@Nullable Object> moved = new ArrayList<>();
    other.parameterOrder().forEach(index -> moved.add(values.get(index)));
    return withBody(other.text()).withValues(moved);
  }

  /** With an edited {@link #text()} that has the same markers. */
  public WorkloadQuery withBody(String body) {
    return withSql(values.isEmpty() ? Markers.escaped(body) : body);
  }

  /** With another text that has the same markers. */
  public WorkloadQuery withSql(String other) {
    return new WorkloadQuery(name, origin, other, values, searchPath, captured, calls);
  }

  /** With values that take their types from their places, once it is admitted. */
  public WorkloadQuery withTexts(List<String> texts) {
    return withValues(Values.untyped(texts));
  }

  /** As one of many statements that nobody chose, so that it may be left out. */
  public WorkloadQuery recorded(String as, String where, double runs) {
    return new WorkloadQuery(as, where, sql, values, searchPath, true, runs);
  }

  WorkloadQuery named(String other) {
    return new WorkloadQuery(other, origin, sql, values, searchPath, captured, calls);
  }

  public WorkloadQuery withValues(List<@Nullable Object> others) {
    return new WorkloadQuery(name, origin, sql, others, searchPath, captured, calls);
  }
}
