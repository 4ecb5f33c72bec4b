package io.dpsub.it.fuzz;

/** Makes the catalog claim any size up to millions, so that every plan looks best at some time. */
public final class InventedStatistics {
  private InventedStatistics() {}

  public static String script(Dice dice, String table, int columns) {
    long rows = Math.round(Math.pow(10, dice.between(0, 60) / 10.0));
    StringBuilder script = new StringBuilder("ANALYZE " + table + ";\n");
    script.append(
        "UPDATE pg_class SET reltuples = %s, relpages = %s WHERE oid = '%s'::regclass;\n"
            .formatted(rows, 1 + rows / 100, table));
    for (int column = 1; column <= columns; column++) {
      script.append(
          "UPDATE pg_statistic SET stadistinct = %s WHERE starelid = '%s'::regclass AND staattnum = %s;\n"
              .formatted(dice.pick("-1", "-0.1", "3", "50", "5000"), table, column));
      if (dice.percent(60)) {
        // Without common values, the distinct count alone decides how selective a join looks.
        script.append(
            "UPDATE pg_statistic SET stakind1 = 0 WHERE starelid = '%s'::regclass AND staattnum = %s;\n"
                .formatted(table, column));
      }
    }
    return script.toString();
  }
}
