package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Rule;
import java.util.List;

/** The list of rules. */
public final class Rules {
  /** When several rules are combined, they apply in this order. */
  public static final List<Rule> ALL =
      List.of(
          new UsingToOn(),
          new UseProjection(),
          new DropJoin(),
          new DropDistinct(),
          new MatchTypes(List.of()),
          new MatchOrder(),
          new DropCoalesce(),
          new RaiseEstimate(),
          new ShareScan(),
          new InlineCte(),
          new MaterializeCte(),
          new DropSort(),
          new SubqueryToExists(),
          new NotIn(),
          new NullSafeJoin(),
          new Decorrelate(),
          new FuseAggregates(),
          new LatestPerGroup(),
          new RollupLast(),
          new MergeDerived(),
          new JoinToExists(),
          new ExistsToJoin(),
          new PushKeys(),
          new PushLimit(),
          new SplitOr(),
          new SortLast(),
          new AggregateFirst());

  private Rules() {}

  public static List<String> names() {
    return ALL.stream().map(Rule::name).toList();
  }
}
