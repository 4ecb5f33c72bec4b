package io.dpsub.it.fuzz.shapes;

import io.dpsub.it.fuzz.Fragment;
import java.util.List;

/**
 * An item of a FROM clause.
 *
 * @param qualifier the alias as its columns spell it, perhaps with a schema
 */
record Range(Fragment sql, String alias, String qualifier, List<Attribute> columns) {
  boolean has(String name) {
    return columns.stream().anyMatch(column -> column.name().equals(name));
  }
}
