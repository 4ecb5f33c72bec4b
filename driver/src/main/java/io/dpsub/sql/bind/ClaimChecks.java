package io.dpsub.sql.bind;

import io.dpsub.sql.text.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Writes claims as CTEs that nothing reads. The server resolves their names but never plans or runs
 * them, so a stale claim is an error, after which the original statement runs.
 */
public final class ClaimChecks {
  private static final String NAME = "dpsub_check";

  private ClaimChecks() {}

  /** The CTEs, between commas; empty when there is nothing to check. */
  public static String ctes(Set<Claim> claims) {
    Map<String, TreeMap<String, Boolean>> columnsByTable = new TreeMap<>();
    Map<String, Set<String>> typesByTable = new TreeMap<>();
    Set<String> queries = new TreeSet<>();
    for (Claim claim : claims) {
      if (claim instanceof Claim.HasColumn has) {
        columnsByTable
            .computeIfAbsent(Names.quote(has.table()), table -> new TreeMap<>())
            .put(Names.quote(has.column()), has.present());
      } else if (claim instanceof Claim.HasType typed) {
        // The NULL turns a domain into its base type.
        typesByTable
            .computeIfAbsent(Names.quote(typed.table()), table -> new TreeSet<>())
            .add(
                "ARRAY[coalesce(t.%s, NULL)] = ARRAY[NULL::pg_catalog.%s]"
                    .formatted(Names.quote(typed.column()), typed.type()));
      } else if (claim instanceof Claim.HasOnly only) {
        queries.add(completenessCheck(only));
      } else if (claim instanceof Claim.SameType same) {
        // Arrays compare only when their elements have exactly the same type.
        queries.add(
            "SELECT ARRAY[l.%1$s] = ARRAY[r.%1$s] FROM %2$s l, %3$s r"
                .formatted(
                    Names.quote(same.column()),
                    Names.quote(same.left()),
                    Names.quote(same.right())));
      }
    }
    columnsByTable.forEach((table, columns) -> queries.add(columnCheck(table, columns)));
    typesByTable.forEach(
        (table, tests) ->
            queries.add("SELECT " + String.join(", ", tests) + " FROM " + table + " t"));
    List<String> ctes = new ArrayList<>();
    queries.forEach(query -> ctes.add(NAME + (ctes.size() + 1) + " AS (" + query + ")"));
    return String.join(", ", ctes);
  }

  /** Expressions that read no row, and fail as the original would for want of a privilege. */
  public static List<String> privileges(Set<Claim> claims) {
    Map<String, Set<String>> columnsByTable = new TreeMap<>();
    for (Claim claim : claims) {
      if (claim instanceof Claim.MayRead read) {
        Set<String> columns =
            columnsByTable.computeIfAbsent(Names.quote(read.table()), table -> new TreeSet<>());
        if (read.wholeRow() || !read.name().isEmpty()) {
          columns.add("t." + (read.wholeRow() ? "*" : Names.quote(read.name())));
        }
      }
    }
    return columnsByTable.entrySet().stream()
        .map(
            table ->
                "CASE WHEN EXISTS (SELECT %s FROM %s t WHERE false) THEN '' ELSE '' END"
                    .formatted(String.join(", ", table.getValue()), table.getKey()))
        .toList();
  }

  /**
   * A name that the table should lack is given a second owner, so gaining it makes it ambiguous.
   */
  private static String columnCheck(String table, Map<String, Boolean> columns) {
    List<String> names = new ArrayList<>();
    List<String> decoys = new ArrayList<>();
    columns.forEach(
        (column, present) -> {
          names.add(present ? "t." + column : column);
          if (!present) {
            decoys.add("0 AS " + column);
          }
        });
    String secondOwner =
        decoys.isEmpty() ? "" : ", (SELECT " + String.join(", ", decoys) + ") absent";
    return "SELECT " + String.join(", ", names) + " FROM " + table + " t" + secondOwner;
  }

  /** A column that was dropped and added again comes last, where no alias hides its name. */
  private static String completenessCheck(Claim.HasOnly only) {
    List<String> names = only.columns().stream().map(Names::quote).toList();
    String aliases =
        names.size() < 2 ? "" : " (" + String.join(", ", names.subList(0, names.size() - 1)) + ")";
    return "SELECT %1$s FROM %2$s t UNION ALL SELECT * FROM %2$s t UNION ALL SELECT %1$s FROM %2$s t%3$s"
        .formatted(String.join(", ", names), Names.quote(only.table()), aliases);
  }
}
