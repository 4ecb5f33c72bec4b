package io.dpsub.rewrite;

import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.Span;
import io.dpsub.sql.text.SqlWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A statement after some steps.
 *
 * @param callerIndexes for each marker of the text, the caller's parameter counted from 0
 * @param claims what all the steps rely on
 */
public record Derivation(
    List<Step> steps, BoundStatement statement, List<Integer> callerIndexes, Set<Claim> claims) {

  public static Derivation of(BoundStatement written) {
    List<Integer> unmoved = IntStream.range(0, written.text().markers().length).boxed().toList();
    return new Derivation(List.of(), written, unmoved, Set.of());
  }

  /** Nothing if the rule has no such site, or if its result passes a limit. */
  public Optional<Derivation> after(Rule rule, int site) {
    List<Site> sites = rule.sites(statement);
    if (site < 0 || site >= sites.size()) {
      return Optional.empty();
    }
    RewrittenSql sql = write(sites.get(site).edits());
    List<Step> longer = new ArrayList<>(steps);
    longer.add(new Step(rule.name(), site));
    Set<Claim> all = new HashSet<>(claims);
    all.addAll(sites.get(site).claims());
    try {
      BoundStatement bound =
          BoundStatement.of(statement.text().withBody(sql.text()), statement.catalog());
      return Optional.of(new Derivation(longer, bound, sql.parameterOrder(), all));
    } catch (Refusal refusal) {
      return Optional.empty();
    }
  }

  /** The query with these edits, and its markers by the caller's indexes. */
  public RewrittenSql write(List<Edit> edits) {
    Span whole = Objects.requireNonNull(statement.query().syntax()).span();
    RewrittenSql sql = new SqlWriter(statement.text(), edits).copy(whole).result();
    return new RewrittenSql(
        sql.text(), sql.parameterOrder().stream().map(callerIndexes::get).toList());
  }

  /** The caller's values in the order of this text's markers; null where there is none. */
  public List<@Nullable Object> values(List<@Nullable Object> callers) {
    List<@Nullable Object> values = new ArrayList<>();
    callerIndexes.stream()
        .takeWhile(index -> index < callers.size())
        .forEach(index -> values.add(callers.get(index)));
    return values;
  }
}
