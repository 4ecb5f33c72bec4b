package io.dpsub.stats;

import java.util.Map;
import java.util.Set;

/**
 * The catalog as one session sees it. Each call reads in bulk what is not cached, leaves names that
 * do not exist out of its result, and throws {@link CatalogUnavailableException} when the server
 * cannot answer in time.
 */
public interface Catalog {
  Map<RelationName, Table> tables(Set<RelationName> names);

  Map<String, Routine> functions(Set<String> names);

  Map<String, Routine> operators(Set<String> symbols);

  /**
   * The users' code that converting or comparing values of a type can run: casts from or to it, a
   * domain's checks, its default operator classes, and the same for the types that it is made of. A
   * type without any is left out; a domain never is, since it can gain a check.
   *
   * @param names folded, without schema, modifier or brackets: {@code int}, {@code double
   *     precision} or just {@code double}, or a {@link Column#type}
   * @return facts in which {@code strict} says whether all users' casts from or to the type are
   */
  Map<String, Routine> types(Set<String> names);

  /** The same, with the types that are left out there as {@code builtIn}, for their witnesses. */
  default Map<String, Routine> everyType(Set<String> names) {
    return types(names);
  }
}
