package io.dpsub.it.fuzz.shapes;

import io.dpsub.it.fuzz.Fragment;
import java.util.List;

/** A query and its columns. */
record Selected(Fragment sql, List<Attribute> columns) {}
