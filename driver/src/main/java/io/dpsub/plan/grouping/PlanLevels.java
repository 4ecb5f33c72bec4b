package io.dpsub.plan.grouping;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** For each subset of some relations, the plans that no other beats in both cost and rows. */
final class PlanLevels {
  private final long among;
  private final List<Map<Long, List<PartialPlan>>> bySize = new ArrayList<>();

  PlanLevels(long among) {
    this.among = among;
    for (int size = 0; size <= Long.bitCount(among); size++) {
      bySize.add(new HashMap<>());
    }
  }

  void offer(PartialPlan plan) {
    List<PartialPlan> rivals =
        bySize
            .get(Long.bitCount(plan.set() & among))
            .computeIfAbsent(plan.set(), set -> new ArrayList<>(2));
    for (PartialPlan rival : rivals) {
      if (rival.isNoWorseThan(plan)) {
        return;
      }
    }
    rivals.removeIf(plan::isNoWorseThan);
    rivals.add(plan);
  }

  /** The most promising plans that have so many of the relations. */
  List<PartialPlan> best(int size, int most) {
    List<PartialPlan> plans = new ArrayList<>();
    bySize.get(size).values().forEach(plans::addAll);
    plans.sort(Comparator.comparingDouble(PartialPlan::outlook));
    return plans.subList(0, Math.min(most, plans.size()));
  }
}
