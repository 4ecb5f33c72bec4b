package io.dpsub.sql;

import io.dpsub.plan.Block;
import io.dpsub.plan.Condition;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.Predicate;
import io.dpsub.plan.Query;
import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.Limits;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.Span;
import io.dpsub.sql.text.StatementText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Gathers the blocks, edits and claims of one statement while it is bound. */
final class StatementBuilder {
  static final String CHECK_NAME = "dpsub_check";
  static final String FILTER_NAME = "dpsub_filter";

  private final List<Block> blocks = new ArrayList<>();
  private final NavigableMap<Integer, Edit> edits = new TreeMap<>();
  private final Set<Claim> claims = new HashSet<>();
  private int predicates;
  private int relations;
  private int largestJoin;
  private boolean canRaise;
  private @Nullable Refusal heldBack;

  Predicate predicate(long named, long rejectsNullsOf, Condition condition) {
    return new Predicate(predicates++, named, rejectsNullsOf, condition);
  }

  Block addBlock(IntFunction<Block> withId) {
    Block block = withId.apply(blocks.size());
    blocks.add(block);
    return block;
  }

  void countRelation() {
    if (++relations > Limits.STATEMENT_RELATIONS) {
      throw new Refusal(Reason.TOO_MANY_TABLES);
    }
  }

  /** Notes a block in which this many units can be put in another order. */
  void offerJoin(int units) {
    largestJoin = Math.max(largestJoin, units);
  }

  /** Notes a block that could have been ordered, but for this. */
  void holdBack(Refusal why) {
    heldBack = why;
  }

  void requireJoinOf(int units) {
    if (largestJoin < units) {
      throw heldBack == null ? new Refusal(Reason.TOO_FEW_TABLES) : heldBack;
    }
  }

  void markCanRaise() {
    canRaise = true;
  }

  void edit(Edit edit) {
    edits.put(edit.span().start(), edit);
  }

  void relyOn(Set<Claim> more) {
    claims.addAll(more);
  }

  JoinStatement build(StatementText text, ParsedStatement parsed, Query query) {
    String checks = ClaimChecks.ctes(claims);
    QuerySyntax.With with = parsed.query().with();
    if (with != null && !checks.isEmpty()) {
      // The checks come first, where no CTE of the user's can hide a table from them.
      Span keywords = with.keywords();
      edit(new Edit(keywords, out -> out.verbatim(keywords).text(" " + checks + ",")));
    }
    String prefix = with == null && !checks.isEmpty() ? "WITH " + checks + " " : "";
    Template template =
        new Template(
            text.body(), parsed.end(), parsed.markers(), edits, prefix, Fingerprint.of(text).tag());
    return new BoundStatement(
        query, List.copyOf(blocks), !parsed.query().orderBy().isEmpty(), canRaise, template);
  }

  private record BoundStatement(
      Query query, List<Block> blocks, boolean ordered, boolean canRaise, Template template)
      implements JoinStatement {
    @Override
    public RewrittenSql rewrite(Map<Integer, JoinTree> joins) {
      return template.fill(joins);
    }
  }
}
