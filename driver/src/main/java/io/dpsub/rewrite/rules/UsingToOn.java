package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Resolved;
import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Site;
import io.dpsub.rewrite.Sites;
import java.util.List;
import java.util.Set;

/**
 * Sends the normal form itself, in which USING and NATURAL are spelled out, so that a new order can
 * take those joins apart. Every other rule starts from that text anyway.
 *
 * <pre>
 * SELECT k FROM a LEFT JOIN b USING (k)
 * SELECT a.k AS k FROM a LEFT JOIN b ON a.k = b.k
 * </pre>
 */
final class UsingToOn implements Rule {
  @Override
  public String name() {
    return "using-to-on";
  }

  @Override
  public boolean opensWay() {
    return true;
  }

  /** An older plan has a step for each block. Those after the first change nothing. */
  @Override
  public void offer(Resolved resolved, Sites sites) {
    if (resolved.spellsOutJoins() || sites.replays()) {
      sites.offer(
          resolved.statement().query(), "all", step -> new Site(step, true, List.of(), Set.of()));
    }
  }
}
