package io.dpsub.sql.bind;

import io.dpsub.sql.bind.Namespace.Match;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One piece of a block that may be moved, such as a conjunct, and every name that was looked up
 * from it or from a subquery inside it. Only binding changes it.
 */
public final class Scope {
  private static final Set<String> SYSTEM_COLUMNS =
      Keywords.words("ctid tableoid xmin xmax cmin cmax");

  private final Namespace namespace;
  private final @Nullable Scope parent;
  private final int level;
  private final Map<Namespace.Key, Lookup> lookups = new LinkedHashMap<>();

  private final Set<Claim> subqueryFacts = new HashSet<>();
  private long relations;
  private long doubted;
  private long subqueryRelations;

  /** A key that reached this scope, whether or not it was found here. */
  public static final class Lookup {
    private final Namespace.Key key;
    private final Match match;
    private final List<Span> spans = new ArrayList<>();
    private boolean fromSubquery;

    private Lookup(Namespace.Key key, Match match) {
      this.key = key;
      this.match = match;
    }

    public Namespace.Key key() {
      return key;
    }

    public Match match() {
      return match;
    }

    /** Where it stands outside subqueries, the only places that may be edited. */
    public List<Span> spans() {
      return Collections.unmodifiableList(spans);
    }

    public boolean fromSubquery() {
      return fromSubquery;
    }
  }

  Scope(Namespace namespace, @Nullable Scope parent) {
    this.namespace = namespace;
    this.parent = parent;
    level = parent == null ? 0 : parent.level + 1;
  }

  /** How many scopes enclose it. */
  int level() {
    return level;
  }

  public Namespace namespace() {
    return namespace;
  }

  public Collection<Lookup> lookups() {
    return Collections.unmodifiableCollection(lookups.values());
  }

  /** The relations of this block that were named. */
  public long relations() {
    return relations;
  }

  /** Relations with unknown columns, which could make a name that was found ambiguous. */
  public long doubted() {
    return doubted;
  }

  /** The relations of this block that its subqueries named. */
  public long subqueryRelations() {
    return subqueryRelations;
  }

  /** The facts that keep the unqualified names of subqueries inside them. */
  public Set<Claim> subqueryFacts() {
    return Collections.unmodifiableSet(subqueryFacts);
  }

  /** Adds the facts that let unqualified names pass it by: none of its tables has such a column. */
  public void justifyMisses(Set<Claim> facts) {
    lookups.values().stream()
        .filter(lookup -> lookup.key.column() && lookup.match.owner() == null)
        .forEach(lookup -> namespace.justify(lookup.key.name(), facts));
  }

  /** Binds a name as the server would; one that the server would reject refuses the statement. */
  Reference resolve(Expr.Name name) {
    List<String> path = name.path();
    int last = path.size() - 1;
    if (name.star()) {
      Found found = relation(path);
      return new Reference(found.owner, found.depth, null);
    }
    return last > 0
        ? column(relation(path.subList(0, last)), path.get(last))
        : unqualified(path.get(0), name.span());
  }

  private record Found(@Nullable FromNode owner, int depth, boolean doubtful) {}

  private Reference unqualified(String name, Span span) {
    Found found = search(Namespace.Key.column(name), span);
    // A system column is visible in a comma list but not through a join.
    if (SYSTEM_COLUMNS.contains(name) && (found.owner == null || found.depth > 0)) {
      throw uncertain(name);
    }
    if (found.owner == null) {
      Found row = search(Namespace.Key.relation(null, name), span);
      if (row.owner == null && !found.doubtful) {
        throw uncertain(name);
      }
      return found.doubtful ? Reference.UNKNOWN : new Reference(row.owner, row.depth, null);
    }
    if (found.doubtful) {
      return Reference.UNKNOWN;
    }
    return found.owner instanceof BoundJoin
        ? new Reference(found.owner, found.depth, null)
        : column(found, name);
  }

  private static Reference column(Found found, String name) {
    FromItem item = (FromItem) Objects.requireNonNull(found.owner);
    boolean known = item.columns().count(name) > 0;
    // It may be a system column, or a function written as one: t.f means f(t).
    if (!known && !item.columns().open() && !SYSTEM_COLUMNS.contains(name)) {
      throw uncertain(item.name() + "." + name);
    }
    return new Reference(item, found.depth, known ? new ItemColumn(item, name) : null);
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

    if (owner != null && key.column()) {
      for (Scope outer = parent; outer != null; outer = outer.parent) {
        new Namespace(List.of(owner)).justify(key.name(), outer.subqueryFacts);
      }
    }
    return new Lookup(key, match);
  }

  private static Refusal uncertain(String name) {
    return new Refusal(Reason.UNCERTAIN_NAME, name);
  }
}
