package io.dpsub.optimizer;

import io.dpsub.rewrite.Derivation;
import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Site;
import io.dpsub.rewrite.Step;
import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.CatalogFacts;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.syntax.Outline;
import io.dpsub.sql.text.Limits;
import io.dpsub.sql.text.StatementText;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** How much is known of a statement's query. */
sealed interface Understanding {
  StatementText query();

  /** Where the query ends, before any semicolon. */
  int end();

  CatalogFacts catalog();

  /** How many relations it reads, inside views too. */
  int tables();

  /** Every step that can follow these. */
  default List<Step> next(List<Step> before) {
    return List.of();
  }

  /** Every name is bound, so that rules and orders apply. */
  record Whole(Stage written, List<Rule> rules) implements Understanding {
    @Override
    public StatementText query() {
      return written.statement().text();
    }

    @Override
    public int end() {
      return Objects.requireNonNull(written.statement().query().syntax()).span().end();
    }

    @Override
    public CatalogFacts catalog() {
      return written.statement().catalog();
    }

    @Override
    public int tables() {
      Set<BoundQuery> opened = Collections.newSetFromMap(new IdentityHashMap<>());
      int tables = 0;
      for (FromItem item : written.statement().fromItems()) {
        BoundQuery body = item.query();
        // A query's own items stand for its first reader.
        tables += body != null && !body.fromItems().isEmpty() && opened.add(body) ? 0 : 1;
      }
      return tables;
    }

    @Override
    public List<Step> next(List<Step> before) {
      return after(before).stream()
          .flatMap(stage -> rules.stream().flatMap(rule -> stage.derivation().sites(rule).stream()))
          .map(Site::step)
          .toList();
    }

    /** The text after these steps; nothing if a site is gone or its rule is turned off. */
    Optional<Stage> after(List<Step> steps) {
      Optional<Derivation> derivation = Optional.of(written.derivation());
      for (Step step : steps) {
        Optional<Rule> rule =
            rules.stream().filter(each -> each.name().equals(step.rule())).findFirst();
        derivation = derivation.flatMap(before -> rule.flatMap(each -> before.after(each, step)));
      }
      return steps.isEmpty() ? Optional.of(written) : derivation.flatMap(Stage::of);
    }
  }

  /** Only its tokens are, so that only settings apply. */
  record InOutline(StatementText query, Outline outline, CatalogFacts catalog, Reading.Refused why)
      implements Understanding {
    @Override
    public int end() {
      return outline.end();
    }

    /** An outline cannot tell how often a table is read, so it is taken for a large join. */
    @Override
    public int tables() {
      return catalog.tables().isEmpty() ? 0 : Limits.BLOCK_RELATIONS;
    }
  }
}
