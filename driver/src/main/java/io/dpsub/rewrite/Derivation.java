package io.dpsub.rewrite;

import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.SqlWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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

  public List<Site> sites(Rule rule) {
    return usable(rule.sites(statement));
  }

  /** None for a statement whose aggregates could belong to another query than they stand in. */
  private List<Site> usable(List<Site> sites) {
    return sites.isEmpty() || statement.mayHaveOuterAggregates() ? List.of() : sites;
  }

  /** Nothing if the rule has no such site. */
  public Optional<Derivation> after(Rule rule, int number) {
    List<Site> sites = usable(rule.firstSites(statement, number + 1));
    return number < 0 || number >= sites.size()
        ? Optional.empty()
        : after(new Step(rule.name(), number), sites.get(number));
  }

  /** Nothing if the rule has no such site, or none of that shape. */
  public Optional<Derivation> after(Rule rule, Step step) {
    return step.shape().isEmpty()
        ? after(rule, step.site())
        : rule.shaped(statement, step)
            .filter(site -> !statement.mayHaveOuterAggregates())
            .flatMap(site -> after(step, site));
  }

  /** Nothing if a name would bind elsewhere, or the result passes a limit. */
  public Optional<Derivation> after(Step step, Site site) {
    SqlWriter writer = writer(site.edits());
    RewrittenSql sql = byCaller(writer);
    BoundStatement bound;
    try {
      bound = BoundStatement.of(statement.text().withBody(sql.text()), statement.catalog());
    } catch (Refusal refusal) {
      return Optional.empty();
    }
    MovedNames moved = new MovedNames(statement, bound, writer, site.scope());
    if (!moved.keepTheirOwners()) {
      return Optional.empty();
    }
    Set<Claim> all =
        Stream.of(claims, site.claims(), moved.claims())
            .flatMap(Set::stream)
            .collect(Collectors.toUnmodifiableSet());
    return Optional.of(
        new Derivation(
            Stream.concat(steps.stream(), Stream.of(step)).toList(),
            bound,
            sql.parameterOrder(),
            all));
  }

  /** The query with these edits, and its markers by the caller's indexes. */
  public RewrittenSql write(List<Edit> edits) {
    return byCaller(writer(edits));
  }

  private SqlWriter writer(List<Edit> edits) {
    return new SqlWriter(statement.text())
        .copy(Objects.requireNonNull(statement.query().syntax()).span(), edits);
  }

  private RewrittenSql byCaller(SqlWriter writer) {
    RewrittenSql sql = writer.result();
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
