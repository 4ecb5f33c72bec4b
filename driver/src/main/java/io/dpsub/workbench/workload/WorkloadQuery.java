package io.dpsub.workbench.workload;

import io.dpsub.jdbc.capture.CapturedQuery;
import io.dpsub.jdbc.capture.Workload;
import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.StatementText;
import io.dpsub.sql.text.Token;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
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
    double calls) {
  /** The server leaves {@code interval '1 day'} as {@code interval $1}, which is no SQL. */
  private static final Pattern TYPED =
      Pattern.compile(
          "(?i)\\b(interval|date|time(?:stamp)?(?:tz| with(?:out)? time zone)?)\\s+(\\$\\d+)");

  public static WorkloadQuery of(String name, String sql, @Nullable Object... values) {
    return new WorkloadQuery(name, name, sql, Arrays.asList(values), null, false, 0);
  }

  /** A text from pg_stat_statements, with NULL for each of its numbered markers. */
  public static WorkloadQuery ofNormalized(String sql) {
    Markers markers = new Markers(sql, false);
    return markers.bind("", "", Collections.nCopies(markers.count, null));
  }

  /**
   * The same as SQL that runs, with values that suit most types, and a first page of twenty rows.
   */
  public static WorkloadQuery withPlaceholders(String normalized) {
    WorkloadQuery query = ofNormalized(TYPED.matcher(normalized).replaceAll("CAST($2 AS $1)"));
    List<String> texts = new ArrayList<>();
    String before = "";
    for (Token token : Lexer.tokens(query.sql(), true)) {
      if (token.kind() == Token.Kind.MARKER) {
        texts.add(
            switch (before) {
              case "offset" -> "0";
              case "limit", "first", "next" -> "20";
              default -> "1";
            });
      }
      before = token.kind().significant() ? Names.fold(token.text()) : before;
    }
    return query.withValues(Values.untyped(texts));
  }

  /** The statements that {@code dpsub.capture} has recorded, numbered after the stem. */
  public static List<WorkloadQuery> ofCapture(Path file, String stem) throws IOException {
    List<WorkloadQuery> queries = new ArrayList<>();
    for (CapturedQuery query : Workload.read(file)) {
      int number = queries.size() + 1;
      String sql = query.prepared() ? query.sql() : Markers.escaped(query.sql());
      queries.add(
          new WorkloadQuery(
              stem + "#" + number,
              file + ", query " + number,
              sql,
              query.parameters(),
              query.searchPath(),
              true,
              query.calls()));
    }
    return queries;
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

  /** The SQL of {@link #text()}. */
  public String sentSql() {
    return text().body();
  }

  /** Its text with all values masked, which is the same for each run of a statement. */
  public String shape() {
    return Fingerprint.of(text()).shape();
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

  /** As one of many statements that nobody chose, so that it may be left out. */
  public WorkloadQuery recorded(String as, String where, double runs) {
    return new WorkloadQuery(as, where, sql, values, searchPath, true, runs);
  }

  public WorkloadQuery named(String other) {
    return new WorkloadQuery(other, origin, sql, values, searchPath, captured, calls);
  }

  public WorkloadQuery withValues(List<@Nullable Object> others) {
    return new WorkloadQuery(name, origin, sql, others, searchPath, captured, calls);
  }
}
