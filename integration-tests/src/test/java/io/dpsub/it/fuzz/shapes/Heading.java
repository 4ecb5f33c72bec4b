package io.dpsub.it.fuzz.shapes;

import java.util.List;

/** A table, a view or a CTE. */
record Heading(String name, List<Attribute> columns) {
  Attribute column(String wanted) {
    return columns.stream().filter(each -> each.name().equals(wanted)).findFirst().orElseThrow();
  }
}
