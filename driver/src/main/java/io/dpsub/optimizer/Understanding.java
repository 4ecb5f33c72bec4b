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
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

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
  final class Whole implements Understanding {
    private final Stage written;
    private final List<Rule> rules;

    /** Whoever writes a form mostly asks for its blocks next, or for a further step. */
    private volatile WeakReference<@Nullable Stage> latest = new WeakReference<>(null);

    Whole(Stage written, List<Rule> rules) {
      this.written = written;
      this.rules = rules;
    }

    Stage written() {
      return written;
    }

    List<Rule> rules() {
      return rules;
    }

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
      Stage start = latest.get();
      if (start == null || Collections.indexOfSubList(steps, start.derivation().steps()) != 0) {
        start = written;
      }
      int done = start.derivation().steps().size();
      if (done == steps.size()) {
        return Optional.of(start);
      }
      Optional<Derivation> derivation = Optional.of(start.derivation());
      for (Step step : steps.subList(done, steps.size())) {
        Optional<Rule> rule =
            rules.stream().filter(each -> each.name().equals(step.rule())).findFirst();
        derivation = derivation.flatMap(before -> rule.flatMap(each -> before.after(each, step)));
      }
      Optional<Stage> stage = derivation.flatMap(Stage::of);
      latest = new WeakReference<>(stage.orElse(null));
      return stage;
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
