package io.dpsub.it.fuzz.shapes;

/**
 * A column of a relation.
 *
 * @param loose whether equal values can look different, as 1.0 and 1.00 do
 * @param stored whether it comes straight from a table, so that no plan chose among equal values
 */
record Attribute(String name, Family family, boolean loose, boolean stored) {
  /** Values of these columns find partners in the other tables. */
  boolean isKey() {
    return family == Family.NUMBER && (name.equals("id") || name.startsWith("k"));
  }

  /** Whether every plan gives the same one of several equal values. */
  boolean isDetermined() {
    return stored || !loose;
  }

  /** Whether equal values are still equal as jsonb. */
  boolean fitsJson() {
    return isDetermined() || family == Family.NUMBER;
  }

  Attribute derived(String label) {
    return new Attribute(label, family, loose, false);
  }
}
