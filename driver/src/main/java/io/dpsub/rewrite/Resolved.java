package io.dpsub.rewrite;

import io.dpsub.sql.bind.BoundCte;
import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.facts.Properties;
import io.dpsub.sql.syntax.Expr;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A statement in {@linkplain NormalForm normal form}, with its properties. Rules read only this.
 */
public final class Resolved {
  /** Spelling one star out can make the names of an enclosing query certain. */
  private static final int MOST_PASSES = 6;

  private final BoundStatement statement;
  private final Set<Claim> claims;
  private final boolean spellsOutJoins;
  private final Properties properties;
  private final @Nullable Unsound closed;
  private final IdentityHashMap<BoundQuery, Integer> blocks = new IdentityHashMap<>();
  private final IdentityHashMap<BoundQuery, Unsound> flaws = new IdentityHashMap<>();

  private Resolved(
      BoundStatement statement, NormalForm last, Set<Claim> claims, boolean spellsOutJoins) {
    this.statement = statement;
    this.claims = claims;
    this.spellsOutJoins = spellsOutJoins;
    properties = new Properties(statement);
    int block = -1;
    for (BoundQuery query : statement.queries()) {
      block += query instanceof BoundSelect || query instanceof BoundQuery.AliasedJoin ? 1 : 0;
      blocks.put(query, Math.max(0, block));
    }
    for (BoundQuery query : statement.ownQueries()) {
      List<Expr> nodes = query.nodes();
      if (!last.resolves(query, nodes)) {
        flaws.put(query, Unsound.UNRESOLVED);
      } else if (!nodes.stream().allMatch(Movable::isListed)) {
        flaws.put(query, Unsound.NOT_MOVABLE);
      }
    }
    closed = last.edits().isEmpty() ? whyClosed() : Unsound.UNRESOLVED;
  }

  /** What keeps all rules from the whole statement, if anything does. */
  private @Nullable Unsound whyClosed() {
    if (statement.mayHaveOuterAggregates()) {
      return Unsound.OUTER_AGGREGATE;
    }
    if (statement.ownSelects().stream().anyMatch(BoundSelect::mayMatchSubqueries)) {
      return Unsound.TWIN_SUBQUERY;
    }
    return properties.tellsEqualKeysApart() ? Unsound.KEYS_TOLD_APART : null;
  }

  static Resolved of(BoundStatement written) {
    Set<Claim> claims = new HashSet<>();
    BoundStatement statement = written;
    NormalForm form = new NormalForm(statement, claims);
    boolean spellsOutJoins = false;
    for (int pass = 0; pass < MOST_PASSES && !form.edits().isEmpty(); pass++) {
      Optional<BoundStatement> next =
          StepCheck.afterNormalizing(statement, statement.edited(form.edits()));
      if (next.isEmpty()) {
        break;
      }
      spellsOutJoins |= form.spellsOutJoins();
      statement = next.get();
      form = new NormalForm(statement, claims);
    }
    return new Resolved(statement, form, claims, spellsOutJoins);
  }

  public BoundStatement statement() {
    return statement;
  }

  /** Their claims are not kept, unless {@link Properties#claiming} says where. */
  public Properties properties() {
    return properties;
  }

  /** What it takes for the normal form to mean what the text did. */
  Set<Claim> claims() {
    return claims;
  }

  /** Whether the text had USING or NATURAL where this has ON. */
  public boolean spellsOutJoins() {
    return spellsOutJoins;
  }

  /** Whether the normal form left nothing open anywhere. */
  public boolean isComplete() {
    return closed != Unsound.UNRESOLVED && !flaws.containsValue(Unsound.UNRESOLVED);
  }

  /** The planner's number for a query, or for the last block before one that is none. */
  public int block(BoundQuery query) {
    return Objects.requireNonNull(blocks.get(query));
  }

  /** What a step calls a CTE. */
  public String variant(BoundCte cte) {
    return "cte "
        + statement.ownQueries().stream()
            .flatMap(query -> query.ctes().stream())
            .toList()
            .indexOf(cte);
  }

  void requireOpenToRules() {
    if (closed != null) {
      closed.unless(false);
    }
  }

  /** A rule is about to take this query apart, with all that it holds or reads. */
  public void requireMovable(BoundQuery query) {
    for (BoundQuery each : statement.reach(query)) {
      Unsound flaw = flaws.get(each);
      if (flaw != null) {
        flaw.unless(false);
      }
      Unsound.RECURSION.unless(
          each.fromItems().stream()
              .noneMatch(
                  item ->
                      item.origin() instanceof Origin.Recursion read
                          && item.editable()
                          && query.span().contains(item.span())
                          && !query.span().contains(read.cte().nameSpan())));
    }
  }
}
