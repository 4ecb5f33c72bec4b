package io.dpsub.stats;

import java.sql.SQLException;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The version of the catalog rows that a fact was read from. A rewrite that relies on the fact runs
 * {@link #check} first, and so fails instead of giving another answer once the rows have changed.
 *
 * @param key the name that finds the rows; a relation's is qualified and quoted
 * @param stamp the sum of a hash of each row's version
 */
public record Witness(Kind kind, String key, long stamp) {
  private static final String NO_SUCH_SETTING = "42704";
  private static final String STALE = "dpsub.stale_catalog";
  private static final String RELATION = "pg_catalog.to_regclass(%s)::pg_catalog.oid";
  private static final String NAME = "%s::pg_catalog.name";

  public Witness {
    Objects.requireNonNull(kind);
    Objects.requireNonNull(key);
  }

  /** Which rows. An index finds each kind, every role may read it, and VACUUM leaves it alone. */
  public enum Kind {
    /** The users' functions of a name. */
    FUNCTIONS("pg_proc", "oid >= 16384 AND proname", NAME),
    /** The only function of a name. The server's own lookup sees a second one in any snapshot. */
    SOLE_FUNCTION(
        "pg_proc",
        "(pg_catalog.to_regproc(pg_catalog.quote_ident(proname)) IS NOT NULL"
            + " OR NOT pg_catalog.pg_function_is_visible(oid)) AND proname",
        NAME),
    /** The users' operators of a symbol. */
    OPERATORS("pg_operator", "oid >= 16384 AND oprname", NAME),
    /** The users' types of a name. */
    TYPES("pg_type", "oid >= 16384 AND typname", NAME),
    /** The users' casts from or to a type, which the key gives by number. */
    CASTS_FROM("pg_cast", "oid >= 16384 AND castsource", "%s::pg_catalog.oid"),
    CASTS_TO("pg_cast", "oid >= 16384 AND casttarget", "%s::pg_catalog.oid"),
    /** The checks of a domain, which the key gives by number. */
    DOMAIN_CHECKS("pg_constraint", "contypid", "%s::pg_catalog.oid"),
    VIEW("pg_rewrite", "ev_class", RELATION),
    POLICIES("pg_policy", "polrelid", RELATION),
    UNIQUE_INDEXES("pg_index", "indisunique AND indrelid", RELATION),
    NOT_NULL_COLUMNS("pg_attribute", "attnum > 0 AND attnotnull AND attrelid", RELATION),
    /** A table without inheritance children. TRUNCATE rewrites this row, so its xmin is no use. */
    CHILDLESS("pg_class", "(relkind = 'p' OR NOT relhassubclass) AND oid", RELATION);

    private final String catalog;
    private final String condition;
    private final String keyFormat;

    Kind(String catalog, String condition, String keyFormat) {
      this.catalog = catalog;
      this.condition = condition;
      this.keyFormat = keyFormat;
    }

    /**
     * SQL for the stamp of the rows that a name or number finds. It belongs in the query that reads
     * the fact, or in an earlier one: a later stamp could vouch for a fact that is already stale.
     */
    public String stampOf(String expression) {
      return "(SELECT COALESCE(sum(hashtext(version)), 0) FROM ("
          + rows(expression)
          + ") witnessed)";
    }

    private String rows(String sought) {
      return "SELECT %s::pg_catalog.text AS version, xmax FROM pg_catalog.%s WHERE %s = %s"
          .formatted(this == CHILDLESS ? "relkind" : "xmin", catalog, condition, sought);
    }
  }

  /**
   * An SQL expression without markers that is an empty text while all of the witnesses hold, and
   * raises an error once one does not. It is itself empty if there are none.
   */
  public static String check(Collection<Witness> witnesses) {
    if (witnesses.isEmpty()) {
      return "";
    }
    long sum = 0;
    Map<Kind, Set<String>> keys = new EnumMap<>(Kind.class);
    for (Witness witness : Set.copyOf(witnesses)) {
      sum += witness.stamp;
      keys.computeIfAbsent(witness.kind, kind -> new TreeSet<>()).add(witness.key);
    }
    StringJoiner rows = new StringJoiner(" UNION ALL ");
    keys.forEach(
        (kind, sought) ->
            rows.add(
                kind.rows(
                    sought.stream()
                        .map(key -> kind.keyFormat.formatted(literal(key)))
                        .collect(Collectors.joining(", ", "ANY (ARRAY[", "])")))));
    return raiseUnlessCurrent(rows.toString(), sum);
  }

  /**
   * A transaction whose snapshot is older than a change still sees the old row, while the server
   * already runs the new definition. That row's xmax gives it away: it names a transaction that has
   * committed. The function wants 64 bits, which the distance from the snapshot's xmax supplies.
   */
  private static String raiseUnlessCurrent(String rows, long sum) {
    return """
      (SELECT CASE WHEN COALESCE(pg_catalog.sum(pg_catalog.hashtext(version)), 0) = %s \
      AND pg_catalog.bool_or(CASE WHEN xmax <> 0 THEN pg_catalog.pg_xact_status((\
      horizon::pg_catalog.text::bigint + pg_catalog.age(pg_catalog.xid(horizon)) - pg_catalog.age(xmax)\
      )::pg_catalog.text::pg_catalog.xid8) = 'committed' END) IS NOT TRUE \
      THEN '' ELSE pg_catalog.current_setting('%s') END FROM (%s) witnessed, \
      pg_catalog.pg_snapshot_xmax(pg_catalog.pg_current_snapshot()) horizon)"""
        .formatted(sum, STALE, rows);
  }

  /** Whether this is the error that a check raises. */
  public static boolean isStale(SQLException e) {
    return NO_SUCH_SETTING.equals(e.getSQLState())
        && String.valueOf(e.getMessage()).contains(STALE);
  }

  /** It reads the same whatever standard_conforming_strings is. */
  private static String literal(String text) {
    return "E'" + text.replace("\\", "\\\\").replace("'", "\\047") + "'";
  }
}
