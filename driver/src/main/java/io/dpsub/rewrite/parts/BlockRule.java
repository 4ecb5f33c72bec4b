package io.dpsub.rewrite.parts;

import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Site;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A rule that rewrites one SELECT at a time. */
public abstract class BlockRule implements Rule {
  /** A statement with more sites of one rule keeps the first ones. */
  private static final int MOST_SITES = 64;

  /** Offers the places in one SELECT where the rule may apply. */
  protected abstract void offerSites(BoundStatement statement, BoundSelect select, Offer offer);

  /** Takes the writing of one site, which may throw {@link Unsound}. */
  public interface Offer {
    void site(Consumer<BlockEdit> writing);
  }

  @Override
  public final List<Site> sites(BoundStatement statement) {
    return firstSites(statement, MOST_SITES);
  }

  @Override
  public final List<Site> firstSites(BoundStatement statement, int count) {
    int most = Math.min(count, MOST_SITES);
    List<Site> sites = new ArrayList<>();
    for (BoundSelect select : statement.selects()) {
      if (sites.size() < most && select.place().editable() && !select.fromItems().isEmpty()) {
        offerSites(
            statement,
            select,
            writing -> {
              if (sites.size() < most) {
                BlockEdit.attempt(statement, select, writing).ifPresent(sites::add);
              }
            });
      }
    }
    return sites;
  }
}
