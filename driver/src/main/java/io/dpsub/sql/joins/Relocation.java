package io.dpsub.sql.joins;

import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.Namespace;
import io.dpsub.sql.bind.Namespace.Match;
import io.dpsub.sql.bind.Scope;
import io.dpsub.sql.text.Edit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What it takes for a piece of text to mean the same wherever in its block it is put, so long as
 * the relations that it names are in reach there.
 *
 * @param edits qualify the names that a wider scope would make ambiguous
 * @param facts what the catalog said about its unqualified names
 * @param obstacle a name that cannot be made safe, or null
 */
record Relocation(List<Edit> edits, Set<Claim> facts, @Nullable String obstacle) {
  /** A name is safe if it finds the same thing in the whole block as where it was written. */
  static Relocation of(Scope scope, Namespace block) {
    List<Edit> edits = new ArrayList<>();
    Set<Claim> facts = new HashSet<>(scope.subqueryFacts());
    for (Scope.Lookup lookup : scope.lookups()) {
      String name = lookup.key().name();
      Match match = lookup.match();
      if (lookup.key().column()) {
        (match.owner() == null ? block : scope.namespace()).justify(name, facts);
      }
      if (block.find(lookup.key()).sameAs(match)) {
        continue;
      }
      String qualifier = match.owner() instanceof FromItem item ? block.qualifier(item) : null;
      if (qualifier == null
          || !lookup.key().column()
          || lookup.fromSubquery()
          || match.doubted() != 0) {
        return new Relocation(List.of(), Set.of(), name);
      }
      lookup.spans().forEach(span -> edits.add(Edit.prefixing(span, qualifier + ".")));
    }
    return new Relocation(edits, facts, null);
  }
}
