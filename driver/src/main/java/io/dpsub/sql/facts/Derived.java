package io.dpsub.sql.facts;

import io.dpsub.sql.bind.Claim;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A property of a statement, with the catalog facts that it rests on. */
record Derived<T>(@Nullable T value, Set<Claim> claims) {
  /** Derives it unless it is known, and adds what it rests on to the claims. */
  static <K, T> @Nullable T once(
      Map<K, Derived<T>> known,
      K key,
      Set<Claim> claims,
      Function<Set<Claim>, @Nullable T> derivation) {
    Derived<T> found = known.get(key);
    if (found == null) {
      Set<Claim> own = new HashSet<>();
      found = new Derived<T>(derivation.apply(own), own);
      known.put(key, found);
    }
    claims.addAll(found.claims);
    return found.value;
  }
}
