package io.dpsub.optimizer;

import io.dpsub.config.Options;
import io.dpsub.plan.Block;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.search.JoinOrder;
import io.dpsub.rewrite.Derivation;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Resolved;
import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Setting;
import io.dpsub.rewrite.Site;
import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.rules.Rules;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Catalog;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites a text with given orders or rules, so that tests of the text do not depend on costs. */
final class Outcomes {
  private static final Catalog CATALOG = new SmallCatalog();

  private static final Pattern PAGE =
      Pattern.compile(
          "(SELECT c1 .*?) FROM .* AS tied FROM \\((.*) LIMIT .* w AS \\(ORDER BY (.*?)\\)\\)");

  private Outcomes() {}

  static Reading read(String sql) {
    return Optimizer.read(StatementText.of(sql, true, true), CATALOG, Options.of(Map.of()));
  }

  /** The orders go to the blocks of three or more relations in turn; the rest stay as written. */
  static String ordered(String sql, String... orders) {
    Reading reading = read(sql);
    if (!(reading instanceof Optimizable statement)) {
      return "unchanged: " + ((Reading.Refused) reading).message();
    }
    if (statement.whyUnordered().reason() != Reason.MERGED_BY_SERVER) {
      return "no order: " + statement.whyUnordered().message();
    }
    Deque<String> remaining = new ArrayDeque<>(List.of(orders));
    Map<Integer, JoinOrder> chosen = new HashMap<>();
    for (Block block : statement.blocks()) {
      if (!block.frozen() && block.written() instanceof JoinTree.Join written) {
        boolean given = block.relations().size() >= 3 && !remaining.isEmpty();
        chosen.put(block.id(), given ? JoinOrder.parse(remaining.pop()) : JoinOrder.of(written));
      }
    }
    return statement
        .apply(Recipe.NATIVE.withOrders(chosen), List.of(), 0)
        .map(Outcomes::shown)
        .orElse("that order is not allowed");
  }

  /** The normal form, and whether it left anything open. */
  static String resolved(String sql) {
    if (read(sql) instanceof Optimizable statement && statement.blocks().isEmpty()) {
      return "no rule: " + statement.whyUnordered().message();
    }
    Resolved resolved =
        Derivation.of(BoundStatement.of(StatementText.of(sql, true, true), CATALOG)).resolved();
    return resolved.statement().text().body().replaceAll("  +", " ")
        + (resolved.isComplete() ? "" : "\nnot resolved");
  }

  /** The text that each site of a rule gives, or why it has none. */
  static String ruled(String sql, String rule) {
    Reading reading = read(sql);
    if (!(reading instanceof Optimizable statement)) {
      return "unchanged: " + ((Reading.Refused) reading).message();
    }
    Derivation written = Derivation.of(BoundStatement.of(statement.text(), CATALOG));
    Rule applied = rule(rule);
    Set<Unsound> refusals = written.refusals(applied);
    StringJoiner forms =
        new StringJoiner("\n")
            .setEmptyValue(refusals.isEmpty() ? "no site" : "refused: " + refusals);
    for (Site site : written.sites(applied)) {
      forms.add(
          site.step().place()
              + " -> "
              + statement
                  .unguarded(Recipe.NATIVE.withSteps(List.of(site.step())), List.of())
                  .filter(
                      any ->
                          statement
                              .apply(Recipe.NATIVE.withSteps(List.of(site.step())), List.of(), 0)
                              .isPresent())
                  .map(Outcomes::shown)
                  .orElse("no form")
                  .replaceAll("  +", " "));
    }
    return forms.toString();
  }

  /** Why the offers that are no sites were refused. */
  static String refusals(String sql, String rule) {
    return "refused: "
        + Derivation.of(BoundStatement.of(StatementText.of(sql, true, true), CATALOG))
            .refusals(rule(rule));
  }

  private static Rule rule(String name) {
    return Rules.ALL.stream().filter(each -> each.name().equals(name)).findFirst().orElseThrow();
  }

  /** How a recipe of settings alone serves the statement's cut, under this {@code setMaxRows}. */
  static String cut(String sql, int maxRows) {
    Reading reading = read(sql);
    Reading.Refused refused =
        reading instanceof Optimizable statement
            ? statement.obstacle(maxRows)
            : (Reading.Refused) reading;
    if (refused != null) {
      return "unchanged: " + refused.message();
    }
    Form form =
        ((Optimizable) reading)
            .apply(Recipe.NATIVE.with(Setting.NO_JIT), List.of(), maxRows)
            .orElseThrow();
    RowCheck check = form.rowCheck();
    Matcher page = PAGE.matcher(shown(form));
    if (page.find()) {
      return "checked page: %s FROM (%s), by %s"
          .formatted(page.group(1), page.group(2).strip(), page.group(3));
    }
    if (check != null) {
      return shown(form)
          + "\nat most "
          + (check.parameter() < 0 ? "" : "parameter " + check.parameter() + " and ")
          + check.rows()
          + " rows";
    }
    return form.precondition().contains("pg_index")
        ? "as written, while its keys exist"
        : "as written";
  }

  private static String shown(Form form) {
    return shown(form.sql());
  }

  private static String shown(RewrittenSql sql) {
    String text =
        sql.text().replaceFirst(" /\\* dpsub:[0-9a-f]{8} \\*/ /\\* plan \\w+ \\*/", "").strip();
    return sql.parameterOrder().isEmpty() ? text : text + "\nparameters: " + sql.parameterOrder();
  }
}
