package io.dpsub.cli.advise.index;

import io.dpsub.sql.text.Names;
import io.dpsub.workbench.trial.RealTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The statements that build an index without making a writer wait for it. */
final class IndexScript {
  /** With the tag, a name stays within the server's 63 bytes. */
  private static final int LONGEST_STEM = 50;

  private IndexScript() {}

  /**
   * A partitioned table allows no CONCURRENTLY. It gets an empty index, which becomes valid once
   * one has been built on each partition and attached.
   */
  static String of(RealTable table, IndexDefinition index, String definition) {
    List<String> steps = new ArrayList<>();
    for (RealTable.Part part : table.tree()) {
      steps.add(
          "CREATE INDEX %s%s ON %s%s %s;"
              .formatted(
                  part.leaf() ? "CONCURRENTLY " : "",
                  name(table, part, index),
                  part.leaf() ? "" : "ONLY ",
                  Names.quote(part.relation()),
                  definition));
      if (part.parent() >= 0) {
        RealTable.Part parent = table.tree().get(part.parent());
        steps.add(
            "ALTER INDEX %s.%s ATTACH PARTITION %s.%s;"
                .formatted(
                    Names.quote(parent.schema()),
                    name(table, parent, index),
                    Names.quote(part.schema()),
                    name(table, part, index)));
      }
    }
    if (index.hasExpression()) {
      steps.add("ANALYZE " + Names.quote(table.name()) + ";");
    }
    return String.join("\n", steps);
  }

  private static String name(RealTable table, RealTable.Part part, IndexDefinition index) {
    String stem =
        (part.name() + "_" + String.join("_", index.columns(table)))
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "_");
    return Names.quote(
        stem.substring(0, Math.min(stem.length(), LONGEST_STEM)).replaceFirst("_$", "")
            + "_"
            + index.tag(part.name()));
  }
}
