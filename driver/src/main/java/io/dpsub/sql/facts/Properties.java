package io.dpsub.sql.facts;

import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.OutputColumn;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Keywords;
import io.dpsub.stats.Column;
import io.dpsub.stats.Table;
import io.dpsub.stats.UniqueKey;
import io.dpsub.stats.Witness;
import java.util.Collection;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What rules may know of a statement's values and rows. No answer is a guess: false and null mean
 * that it is not known. The catalog facts that an answer rests on join the claims of whoever asks.
 */
public final class Properties {
  private static final Set<String> WITHOUT_MODIFIER =
      Keywords.words("int2 int4 int8 uuid bool date");
  private static final Set<String> OTHER_KEY_TYPES =
      Keywords.words("jsonb citext inet cidr macaddr timetz name oid");
  private static final Set<String> EXACT_OVER_EXACT =
      Keywords.words("sum avg stddev stddev_pop stddev_samp variance var_pop var_samp");

  /** The server's built-in types have lower numbers. */
  private static final long FIRST_DOMAIN = 10_000;

  private final BoundStatement statement;
  private final Known known;
  private final Set<Claim> claims;

  /** What has been derived so far. Threads share it under its lock. */
  private record Known(
      ValueTypes types, Notations notations, Map<BoundQuery, Derived<Boolean>> repeatable) {}

  /** For guesses and checks, on which no answer rests. */
  public Properties(BoundStatement statement) {
    this(
        statement,
        statement.derived(
            Known.class,
            () ->
                new Known(
                    new ValueTypes(statement), new Notations(statement), new IdentityHashMap<>())),
        new HashSet<>());
  }

  private Properties(BoundStatement statement, Known known, Set<Claim> claims) {
    this.statement = statement;
    this.known = known;
    this.claims = claims;
  }

  /** The same properties, for one who gathers claims in this set. */
  public Properties claiming(Set<Claim> others) {
    return new Properties(statement, known, others);
  }

  /** One of those that {@link ValueTypes} knows. */
  public @Nullable String type(Expr value) {
    synchronized (known) {
      return known.types.of(value, claims);
    }
  }

  public @Nullable String type(ItemColumn column) {
    synchronized (known) {
      return known.types.of(column, claims);
    }
  }

  public @Nullable String type(OutputColumn output) {
    synchronized (known) {
      return known.types.of(output, claims);
    }
  }

  /** The type in which {@code a = b} compares, if it tells values apart as grouping does. */
  public @Nullable String compared(Expr one, Expr other) {
    return statement.catalog().isStandardOperator("=")
        ? ValueTypes.common(type(one), type(other))
        : null;
  }

  /** Whether nothing can tell two of its values apart that are equal, as 1.0 and 1.00 are. */
  public boolean equalIsIdentical(ItemColumn column) {
    String type = type(column);
    return type != null && Notation.ofType(type).isIdentical();
  }

  /** Whether it can be both sorted and hashed, and so be grouped by beside any other. */
  public boolean isGroupable(ItemColumn column) {
    Column entry = column.sourceEntry();
    String type = entry == null ? "" : entry.type().replaceFirst("^_", "");
    return entry == null
        ? type(column) != null
        : entry.enumerated() || ValueTypes.isKnown(type) || OTHER_KEY_TYPES.contains(type);
  }

  /** Whether two columns have the same type, domain, modifier and collation. */
  public boolean areDeclaredAlike(ItemColumn one, ItemColumn other) {
    String type = type(one);
    boolean sameType = Objects.equals(type, type(other));
    Column.Declared first = one.declared();
    Column.Declared second = other.declared();
    return (first != null && second != null)
        ? first.equals(second)
        : sameType
            && type != null
            && WITHOUT_MODIFIER.contains(type)
            && !mayBeDomain(one)
            && !mayBeDomain(other);
  }

  /** For a column of a known type, which a call, a cast or arithmetic gives without its domain. */
  private static boolean mayBeDomain(ItemColumn column) {
    Column.Declared declared = column.declared();
    if (column.sourceEntry() != null) {
      return declared != null && declared.type() >= FIRST_DOMAIN;
    }
    return column.outputs().stream()
        .anyMatch(
            output ->
                output.column() != null
                    ? mayBeDomain(output.column())
                    : output.value() == null || output.value().is(Expr.Form.SAFE_SYNTAX));
  }

  /** Whether a comparison of the two has the collation that each has by itself. */
  public boolean collateAlike(ItemColumn one, ItemColumn other) {
    Column.Declared first = one.declared();
    Column.Declared second = other.declared();
    String type = type(one);
    return (first != null && second != null)
        ? first.collation() == second.collation()
        : type != null && !type.equals("text") && !type.endsWith("char");
  }

  /** Whether a column of a SELECT's own relations has a value in every row that passes WHERE. */
  public boolean isNotNull(BoundSelect select, ItemColumn column) {
    if (select.where().stream().anyMatch(term -> rejectsNull(term.expression(), column))) {
      return true;
    } else if ((select.from().nullable() & column.item().relations()) != 0) {
      return false;
    }
    OutputColumn output = column.output();
    if (output != null && column.item().query() instanceof BoundSelect inner) {
      return output.column() != null
          && inner.from().owns(output.column())
          && !inner.select().groupingSets()
          && isNotNull(inner, output.column());
    }
    return storesNoNull(column);
  }

  /** Whether a column has a value in every row of its table. */
  public boolean storesNoNull(ItemColumn column) {
    Table table = column.item().table();
    Column entry = column.entry();
    // The table's own witnesses, which every form checks, cover its columns.
    return (table != null
            && table.foreign() == Table.Foreign.NONE
            && entry != null
            && entry.notNull())
        || hasKey(column.item(), key -> key.contains(column.name()));
  }

  private boolean rejectsNull(Expr test, ItemColumn column) {
    List<Expr> parts = test.arguments();
    if (test.is(Expr.Form.NOT) && parts.get(0).is(Expr.Form.IS_NULL)) {
      return column.equals(statement.column(parts.get(0).arguments().get(0)));
    } else if (test.isEquality()) {
      return parts.stream().anyMatch(side -> column.equals(statement.column(side)))
          && compared(parts.get(0), parts.get(1)) != null;
    }
    return (test.isComparison() || test.is(Expr.Form.BETWEEN))
        && column.equals(statement.column(parts.get(0)))
        && statement.catalog().isStandardOperator(((Expr.Apply) test).name())
        && type(column) != null;
  }

  /** Whether no two rows of a table agree in these columns. */
  public boolean isKey(FromItem item, Set<String> columns) {
    return hasKey(item, columns::containsAll);
  }

  private boolean hasKey(FromItem item, java.util.function.Predicate<List<String>> wanted) {
    Table table = item.table();
    return table != null
        && relyOn(
            table.keys().stream()
                .filter(key -> wanted.test(key.columns()))
                .findFirst()
                .map(UniqueKey::witnesses));
  }

  /**
   * Whether joined rows that agree in some columns, and in the rows of some relations, also have
   * the same row of each of the wanted relations. It follows keys and equalities.
   */
  public boolean determines(
      BoundSelect select, Collection<ItemColumn> columns, long relations, long wanted) {
    synchronized (known) {
      return relyOn(TieProof.forRows(known.notations, select, columns, relations, wanted));
    }
  }

  /** Whether the ORDER BY of a SELECT leaves no two joined rows of these relations tied. */
  public boolean sortsWithoutTies(BoundSelect select, long relations) {
    synchronized (known) {
      return relyOn(TieProof.forSortedRows(known.notations, select, relations));
    }
  }

  /** Whether two copies of a query, each with a plan of its own, give the same rows. */
  public boolean isRepeatable(BoundQuery query) {
    synchronized (known) {
      return statement.reach(query).stream()
          .allMatch(
              each ->
                  Boolean.TRUE.equals(
                      Derived.once(
                          known.repeatable,
                          each,
                          claims,
                          own -> claiming(own).repeatsItsOwnPart(each))));
    }
  }

  /** Whether a filter could tell apart equal values that a grouping below it takes for one. */
  public boolean tellsEqualKeysApart() {
    synchronized (known) {
      return new MergedKeys(known.notations).areToldApart();
    }
  }

  /** The same, but for what its own aggregates, windows and DISTINCT ON choose among ties. */
  public boolean isRepeatableButForTies(BoundQuery query) {
    return readsSameRows(query)
        && sumsExactly(query)
        && statement.children(query).stream().allMatch(this::isRepeatable);
  }

  /** Whether none of a query's values depends on the order in which its rows come in. */
  boolean ignoresInputOrder(BoundQuery query) {
    return !RowOrder.choosesAmongTies(query, statement.catalog()) && sumsExactly(query);
  }

  private boolean repeatsItsOwnPart(BoundQuery query) {
    return readsSameRows(query) && ignoresInputOrder(query);
  }

  private static boolean readsSameRows(BoundQuery query) {
    return !Cuts.canShow(query) && query.fromItems().stream().noneMatch(FromItem::isUnreadView);
  }

  private boolean sumsExactly(BoundQuery query) {
    return RowOrder.calls(query).stream()
        .filter(call -> RowOrder.sums(call.name()))
        .allMatch(
            call ->
                EXACT_OVER_EXACT.contains(call.name())
                    && !call.values().isEmpty()
                    && ValueTypes.isExact(type(call.values().get(0))));
  }

  private boolean relyOn(Optional<? extends Collection<Witness>> proof) {
    synchronized (known) {
      proof.ifPresent(
          witnesses -> witnesses.forEach(each -> claims.add(new Claim.Unchanged(each))));
    }
    return proof.isPresent();
  }
}
