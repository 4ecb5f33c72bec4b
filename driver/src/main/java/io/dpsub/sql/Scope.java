package io.dpsub.sql;

import io.dpsub.plan.Operand;
import io.dpsub.sql.Namespace.Match;
import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One piece of a block that may be moved, such as a conjunct, and every name that was looked up
 * from it or from a subquery inside it.
 */
final class Scope {
  private static final Set<String> SYSTEM_COLUMNS =
      Keywords.words("ctid tableoid xmin xmax cmin cmax");

  private final Namespace namespace;
  private final @Nullable Scope parent;
  private final Map<Namespace.Key, Lookup> lookups = new LinkedHashMap<>();
  private final Map<List<String>, Operand> operands = new HashMap<>();
  private final Set<Claim> subqueryFacts = new HashSet<>();
  private long relations;
  private long doubted;
  private long subqueryRelations;

  /** A key that reached this scope, whether or not it was found here. */
  static final class Lookup {
    final Namespace.Key key;
    final Match match;

    /** Where it stands outside subqueries, the only places that may be edited. */
    final List<Span> spans = new ArrayList<>();

    boolean fromSubquery;

    private Lookup(Namespace.Key key, Match match) {
      this.key = key;
      this.match = match;
    }
  }

  Scope(Namespace namespace, @Nullable Scope parent) {
    this.namespace = namespace;
    this.parent = parent;
  }

  Namespace namespace() {
    return namespace;
  }

  Collection<Lookup> lookups() {
    return lookups.values();
  }

  /** The relations of this block that were named. */
  long relations() {
    return relations;
  }

  /** Relations with unknown columns, which could make a name that was found ambiguous. */
  long doubted() {
    return doubted;
  }

  /** The relations of this block that its subqueries named. */
  long subqueryRelations() {
    return subqueryRelations;
  }

  /** The facts that keep the unqualified names of subqueries inside them. */
  Set<Claim> subqueryFacts() {
    return subqueryFacts;
  }

  /** What a name that was resolved here stands for. */
  Operand operand(Expr.Name name) {
    return name.star()
        ? new Operand.Computed(relations)
        : operands.getOrDefault(name.path(), new Operand.Computed(relations));
  }

  /** Binds a name as the server would; one that the server would reject refuses the statement. */
  void resolve(Expr.Name name) {
    List<String> path = name.path();
    int last = path.size() - 1;
    if (name.star()) {
      relation(path);
    } else if (last > 0) {
      Found found = relation(path.subList(0, last));
      operands.put(path, column(found, path.get(last)));
    } else {
      operands.put(path, unqualified(path.get(0), name.span()));
    }
  }

  /** The relation of this block that {@code t.*} names, or null for one of an outer query. */
  @Nullable Input starred(Expr.Name name) {
    Found found = relation(name.path());
    return found.depth == 0 ? (Input) found.owner : null;
  }

  private record Found(@Nullable FromNode owner, int depth, boolean doubtful) {}

  private Operand unqualified(String name, Span span) {
    Found found = search(Namespace.Key.column(name), span);
    if (found.owner == null) {
      // A system column is visible in a comma list but not through a join.
      if (SYSTEM_COLUMNS.contains(name)
          || (search(Namespace.Key.relation(null, name), span).owner == null && !found.doubtful)) {
        throw uncertain(name);
      }
      return new Operand.Computed(relations);
    }
    if (found.doubtful) {
      return new Operand.Computed(relations);
    }
    if (found.owner instanceof WrittenJoin merging) {
      return found.depth == 0 ? new Operand.Computed(merging.relations()) : new Operand.Computed(0);
    }
    return column(found, name);
  }

  private static Operand column(Found found, String name) {
    Input input = (Input) Objects.requireNonNull(found.owner);
    if (input.columns().count(name) == 0) {
      // It may be a system column, or a function written as one: t.f means f(t).
      if (!input.columns().open() && !SYSTEM_COLUMNS.contains(name)) {
        throw uncertain(input.name() + "." + name);
      }
      return new Operand.Computed(found.depth == 0 ? input.relations() : 0);
    }
    return switch (found.depth) {
      case 0 -> new Operand.ColumnRef(input.index(), name);
      case 1 -> new Operand.OuterRef(input.index(), name);
      default -> new Operand.Computed(0);
    };
  }

  private Found relation(List<String> path) {
    int last = path.size() - 1;
    Found found =
        search(Namespace.Key.relation(last > 0 ? path.get(last - 1) : null, path.get(last)), null);
    if (found.owner == null) {
      throw uncertain(String.join(".", path));
    }
    return found;
  }

  private Found search(Namespace.Key key, @Nullable Span span) {
    boolean doubtful = false;
    int depth = 0;
    for (Scope scope = this; scope != null; scope = scope.parent) {
      Match match = scope.lookUp(key, depth == 0 ? span : null, depth > 0);
      if (match.owner() != null) {
        return new Found(match.owner(), depth, doubtful);
      }
      doubtful |= match.doubted() != 0;
      depth++;
    }
    return new Found(null, depth, doubtful);
  }

  private Match lookUp(Namespace.Key key, @Nullable Span span, boolean fromSubquery) {
    Lookup lookup = lookups.computeIfAbsent(key, this::firstLookUp);
    lookup.fromSubquery |= fromSubquery;
    if (span != null && key.column()) {
      lookup.spans.add(span);
    }
    FromNode owner = lookup.match.owner();
    long named = owner == null ? lookup.match.doubted() : owner.relations();
    relations |= named;
    doubted |= lookup.match.doubted();
    subqueryRelations |= fromSubquery ? named : 0;
    return lookup.match;
  }

  private Lookup firstLookUp(Namespace.Key key) {
    Match match = namespace.find(key);
    FromNode owner = match.owner();
    if (match.ambiguous()) {
      throw uncertain(key.name());
    }
    if (owner instanceof WrittenJoin merging) {
      merging.kept = true;
    }
    if (owner != null && key.column()) {
      for (Scope outer = parent; outer != null; outer = outer.parent) {
        new Namespace(List.of(owner)).justify(key.name(), outer.subqueryFacts);
      }
    }
    return new Lookup(key, match);
  }

  static Refusal uncertain(String name) {
    return new Refusal(Reason.UNCERTAIN_NAME, name);
  }
}
