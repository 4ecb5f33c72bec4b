package io.dpsub.sql.joins;

import io.dpsub.plan.Block;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.Query;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.stats.Witness;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The blocks of a statement as the planner sees them. Immutable, and safe to share. */
public final class JoinBlocks {
  private final List<Block> blocks;
  private final Query query;
  private final Map<Integer, BlockText> texts;
  private final List<Edit> edits;
  private final Reliance reliance;
  private final int largestJoin;
  private final @Nullable Refusal heldBack;

  /**
   * What any new order relies on.
   *
   * @param plainNullEquality whether {@code x = ?} must not be taken for IS NULL, as it is when a
   *     NULL is sent as text under transform_null_equals
   */
  public record Reliance(Set<Claim> claims, Set<Witness> witnesses, boolean plainNullEquality) {}

  public JoinBlocks(BoundStatement statement) {
    Translation translation = new Translation(statement);
    statement.queries().forEach(new QueryTranslator(translation)::translate);
    blocks = List.copyOf(translation.blocks);
    query = translation.query(statement.query()).query();
    texts = Map.copyOf(translation.texts);
    edits = List.copyOf(translation.edits);
    reliance =
        new Reliance(
            Set.copyOf(translation.claims),
            translation.strictness.witnesses(),
            translation.strictness.reliedOnMarker());
    largestJoin = translation.largestJoin;
    heldBack = translation.heldBack;
  }

  /**
   * Every block, those of views and of subqueries in expressions too, each after the blocks that it
   * reads from. A block's id is its index here.
   */
  public List<Block> blocks() {
    return blocks;
  }

  /** The outermost query. */
  public Query query() {
    return query;
  }

  /** Why no block has an order to choose, or null if one does. */
  public @Nullable Refusal whyUnordered() {
    if (largestJoin >= BlockBuilder.FEWEST_TO_ORDER) {
      return null;
    }
    return heldBack == null ? new Refusal(Reason.TOO_FEW_TABLES) : heldBack;
  }

  /** The edits that write these joins, given by block id for every block that is not frozen. */
  public List<Edit> edits(Map<Integer, JoinTree> joins) {
    List<Edit> all = new ArrayList<>(edits);
    texts.forEach(
        (id, text) ->
            all.add(
                text.edit(Objects.requireNonNull(joins.get(id), "a block was given no order"))));
    return all;
  }

  public Reliance reliance() {
    return reliance;
  }
}
