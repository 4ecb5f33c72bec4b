package io.dpsub.stats;

import java.sql.SQLException;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The version of the catalog rows that a fact was read from, or their absence. A rewrite that
 * relies on the fact runs {@link #holds} first, and so fails instead of giving another answer.
 *
 * @param key the name that finds the rows; the number of a relation or a domain
 * @param stamp the sum of a hash of each row's version, and so 0 if there is none
 */
public record Witness(Kind kind, String key, long stamp) {
  /** Stands for the witnesses that an older snapshot lacks. It never holds. */
  public static final Witness MISSING = new Witness(Kind.CASTS, "", Long.MIN_VALUE / 2);

  private static final String NO_SUCH_SETTING = "42704";
  private static final String STALE = "dpsub.stale_catalog";

  /** Each member of some tables: themselves, and their partitions or children at any depth. */
  private static final String FAMILY =
      """
      (WITH RECURSIVE family(root, member) AS (SELECT oid, oid FROM pg_catalog.pg_class top WHERE top.oid = %s \
      UNION SELECT root, inhrelid FROM family, LATERAL (SELECT inhrelid FROM pg_catalog.pg_inherits \
      WHERE inhparent = member OFFSET 0) child) SELECT member FROM family) members""";

  public Witness {
    Objects.requireNonNull(kind);
    Objects.requireNonNull(key);
  }

  /**
   * Which rows. An index finds each kind, every role may read it, and VACUUM leaves it alone.
   * Objects from number 16384 on were made after initdb.
   */
  public enum Kind {
    /** The users' functions of a name. */
    FUNCTIONS(rows("pg_proc WHERE oid >= 16384 AND proname = %s")),
    /** The users' operators of a symbol. */
    OPERATORS(rows("pg_operator WHERE oid >= 16384 AND oprname = %s")),
    /** The domains of a name. */
    DOMAINS(rows("pg_type WHERE typtype = 'd' AND typname = %s")),
    /** The checks of a domain. */
    DOMAIN_CHECKS(rows("pg_constraint WHERE contypid = %s")),
    /** All users' casts and operator classes, which are few and seldom change. It has no key. */
    CASTS(
        rows("pg_cast WHERE oid >= 16384") + " UNION ALL " + rows("pg_opclass WHERE oid >= 16384")),
    /** TRUNCATE and GRANT rewrite a table's row, so what counts is a part of its content. */
    TABLE(
        """
        SELECT pg_catalog.concat(oid, relkind, relrowsecurity, relhassubclass AND relkind <> 'p') \
        AS version, xmax FROM pg_catalog.pg_class WHERE oid = %1$s UNION ALL\s"""
            + rows("pg_attribute WHERE attnum > 0 AND attrelid = %1$s")),
    VIEW(rows("pg_rewrite WHERE ev_class = %s")),
    POLICIES(rows("pg_policy WHERE polrelid = %s")),
    UNIQUE_INDEXES(rows("pg_index WHERE indisunique AND indrelid = %s")),
    /** Whether and how Citus distributes a table. */
    SHARDING(rows("pg_dist_partition WHERE logicalrelid = %s")),
    /** Every index of a table and its children. */
    INDEXES(ofMembers("pg_index WHERE indrelid")),
    /** All that can run code when a table or one of its partitions gets a row. */
    INSERTION(
        ofMembers(
            "pg_trigger WHERE tgrelid",
            "pg_rewrite WHERE ev_class",
            "pg_constraint WHERE conrelid",
            "pg_attrdef WHERE adrelid",
            "pg_index WHERE indrelid",
            "pg_inherits WHERE inhrelid"));

    private final String rowsFormat;

    Kind(String rowsFormat) {
      this.rowsFormat = rowsFormat;
    }

    private static String rows(String source) {
      return "SELECT xmin::pg_catalog.text AS version, xmax FROM pg_catalog." + source;
    }

    private static String ofMembers(String... sources) {
      StringJoiner all = new StringJoiner(" UNION ALL ");
      for (String source : sources) {
        all.add(rows(source + " = member"));
      }
      return "SELECT version, xmax FROM " + FAMILY + ", LATERAL (" + all + " OFFSET 0) own";
    }

    /**
     * SQL for the stamp of the rows that a name or number finds. It belongs in the query that reads
     * the fact, or in an earlier one: a later stamp could vouch for a fact that is already stale.
     */
    public String stampOf(String expression) {
      return "(SELECT COALESCE(sum(hashtext(version)), 0) FROM ("
          + rowsFormat.formatted(expression)
          + ") witnessed)";
    }
  }

  /**
   * An SQL condition without markers: whether all of the witnesses hold. There must be some.
   *
   * <p>A transaction whose snapshot is older than a change still sees the old row, while the server
   * already runs the new definition. That row's xmax gives it away: it names a transaction that has
   * committed. The function wants 64 bits, which the distance from the snapshot's xmax supplies.
   * Nothing gives away a row that was added.
   */
  public static String holds(Collection<Witness> witnesses) {
    long sum = 0;
    Map<Kind, Set<String>> keys = new EnumMap<>(Kind.class);
    for (Witness witness : Set.copyOf(witnesses)) {
      sum += witness.stamp;
      keys.computeIfAbsent(witness.kind, kind -> new TreeSet<>()).add(witness.key);
    }
    StringJoiner rows = new StringJoiner(" UNION ALL ");
    keys.forEach(
        (kind, sought) -> rows.add(kind.rowsFormat.formatted("ANY (" + array(sought) + ")")));
    return """
      (SELECT COALESCE(pg_catalog.sum(CASE WHEN xmax = 0 OR pg_catalog.pg_xact_status((\
      %1$s::pg_catalog.text::bigint + pg_catalog.age(pg_catalog.xid(%1$s)) - pg_catalog.age(xmax)\
      )::pg_catalog.text::pg_catalog.xid8) IS DISTINCT FROM 'committed' \
      THEN pg_catalog.hashtext(version) ELSE 1 END), 0) = %2$s FROM (%3$s) witnessed)"""
        .formatted("pg_catalog.pg_snapshot_xmax(pg_catalog.pg_current_snapshot())", sum, rows);
  }

  /** An SQL expression that is an empty text if a condition is true, and raises an error if not. */
  public static String require(String condition) {
    return "CASE WHEN "
        + condition
        + " THEN '' ELSE pg_catalog.current_setting('"
        + STALE
        + "') END";
  }

  /** An SQL condition: whether each quoted name still finds the relation of that number. */
  public static String finds(SortedMap<String, String> numbersByName) {
    return numbersByName.keySet().stream()
        .map(name -> "pg_catalog.to_regclass(" + literal(name) + ")")
        .collect(Collectors.joining(", ", "ARRAY[", "] = " + array(numbersByName.values())));
  }

  /** Whether this is the error that {@link #require} raises. */
  public static boolean isStale(SQLException e) {
    return NO_SUCH_SETTING.equals(e.getSQLState())
        && String.valueOf(e.getMessage()).contains(STALE);
  }

  /** The server parses and plans one constant much faster than a list of them. */
  public static String array(Collection<String> elements) {
    return literal(
        elements.stream()
            .map(each -> '"' + each.replace("\\", "\\\\").replace("\"", "\\\"") + '"')
            .collect(Collectors.joining(",", "{", "}")));
  }

  /** It reads the same whatever standard_conforming_strings is. */
  public static String literal(String text) {
    return "E'" + text.replace("\\", "\\\\").replace("'", "\\047") + "'";
  }
}
