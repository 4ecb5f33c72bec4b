package io.dpsub.rewrite;

import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.facts.InLists;
import io.dpsub.sql.facts.Privileges;
import io.dpsub.sql.facts.Properties;
import io.dpsub.sql.facts.RowOrder;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.SqlWriter;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A statement after some steps. Safe to share between threads. */
public final class Derivation {
  private final List<Step> steps;
  private final BoundStatement statement;
  private final List<Integer> callerIndexes;
  private final Set<Claim> claims;

  /** A cached statement should not keep a second copy of itself alive. */
  private volatile WeakReference<@Nullable Resolved> resolved = new WeakReference<>(null);

  private Derivation(
      List<Step> steps, BoundStatement statement, List<Integer> callerIndexes, Set<Claim> claims) {
    this.steps = steps;
    this.statement = statement;
    this.callerIndexes = callerIndexes;
    this.claims = claims;
  }

  public static Derivation of(BoundStatement written) {
    List<Integer> unmoved = IntStream.range(0, written.text().markers().length).boxed().toList();
    return new Derivation(List.of(), written, unmoved, Set.of());
  }

  /** Each names its place, even if it was asked for by an ordinal. */
  public List<Step> steps() {
    return steps;
  }

  public BoundStatement statement() {
    return statement;
  }

  /** For each marker of the text, the caller's parameter counted from 0. */
  public List<Integer> callerIndexes() {
    return callerIndexes;
  }

  /** What all the steps rely on. */
  public Set<Claim> claims() {
    return claims;
  }

  /** The statement as the next rule sees it. */
  public Resolved resolved() {
    Resolved known = resolved.get();
    if (known == null) {
      known = Resolved.of(statement);
      resolved = new WeakReference<>(known);
    }
    return known;
  }

  public List<Site> sites(Rule rule) {
    return new Sites(rule, resolved(), null, Sites.MOST, false).found();
  }

  /** Why the rule's other offers are no sites. */
  public Set<Unsound> refusals(Rule rule) {
    return new Sites(rule, resolved(), null, Sites.MOST, false).refusals();
  }

  /** At most so many of those that look worth measuring. */
  public List<Site> promisingSites(Rule rule, int most) {
    return new Sites(rule, resolved(), null, most, true).found();
  }

  /** Nothing if the rule has no such site. */
  public Optional<Derivation> after(Rule rule, Step step) {
    int ordinal = step.isNumbered() ? step.site() : 0;
    List<Site> sites = new Sites(rule, resolved(), step, ordinal + 1, false).found();
    return ordinal < 0 || ordinal >= sites.size() ? Optional.empty() : after(sites.get(ordinal));
  }

  /**
   * Nothing if the result passes a limit of ours, or a sorted input or an IN list is not kept.
   *
   * @throws IllegalStateException if the rule has changed what no rule may
   */
  public Optional<Derivation> after(Site site) {
    Resolved normal = resolved();
    BoundStatement before = normal.statement();
    SqlWriter writer = before.edited(site.edits());
    Set<Claim> all = new HashSet<>();
    Stream.of(claims, normal.claims(), site.claims()).forEach(all::addAll);
    Properties properties = normal.properties().claiming(all);
    return (site.edits().isEmpty()
            ? Optional.of(before)
            : StepCheck.afterRule(site.step(), before, writer)
                .filter(after -> RowOrder.keepsSortedInputs(before, after))
                .filter(after -> InLists.areKept(before, properties, writer, after)))
        .map(
            bound -> {
              all.addAll(Privileges.dropped(before, bound));
              return new Derivation(
                  Stream.concat(steps.stream(), Stream.of(site.step())).toList(),
                  bound,
                  byCaller(writer).parameterOrder(),
                  Set.copyOf(all));
            });
  }

  /**
   * Reads back what the join writer makes of this text.
   *
   * @throws IllegalStateException if it has changed what no order may
   */
  public void checkOrder(List<Edit> edits) {
    StepCheck.afterOrder(statement, statement.edited(edits));
  }

  /** The query with these edits, and its markers by the caller's indexes. */
  public RewrittenSql write(List<Edit> edits) {
    return byCaller(statement.edited(edits));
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
