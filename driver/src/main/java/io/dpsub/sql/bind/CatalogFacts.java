package io.dpsub.sql.bind;

import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.Mentions;
import io.dpsub.sql.syntax.Outline;
import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.Column;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Routine;
import io.dpsub.stats.Table;
import io.dpsub.stats.TableProjection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The catalog's entries for the names in one statement and in the views and policies it reaches. It
 * is filled while the statement is bound, and then serves as the catalog for rewrites of it.
 */
public final class CatalogFacts implements Catalog {
  /** What the server's own functions return, and a user's cast could convert unasked. */
  private static final Set<String> COMMON_TYPES =
      Keywords.words("bool int4 int8 numeric float8 text");

  /** What a rewrite may name besides. */
  private static final Set<String> SPARE_FUNCTIONS =
      Keywords.words("count sum min max bool_and bool_or octet_length array_agg unnest");

  private static final Set<String> SPARE_OPERATORS = Keywords.words("= <> > + * /");

  private final Catalog catalog;
  private final Map<String, Routine> spare = new HashMap<>();
  private final Map<RelationName, Table> tables = new HashMap<>();
  private final Map<String, Routine> functions = new HashMap<>();
  private final Set<String> signatures = new HashSet<>();
  private final Set<String> functionSchemas = new HashSet<>();
  private final Map<String, Routine> operators = new HashMap<>();
  private final Map<String, Routine> types = new HashMap<>();
  private final Set<String> typesUsed = new HashSet<>();
  private final Set<String> settings = new HashSet<>();
  private final Set<RelationName> outlined = new HashSet<>();
  private final List<Outline> outlines = new ArrayList<>();

  /** Shared with the rewrites of the statement. */
  private final Map<RelationName, Columns> columns;

  CatalogFacts(Catalog catalog) {
    this.catalog = catalog;
    columns =
        catalog instanceof CatalogFacts original ? original.columns : new ConcurrentHashMap<>();
  }

  /** For a text whose syntax is not understood. */
  public static CatalogFacts of(Outline outline, Catalog catalog) {
    CatalogFacts facts = new CatalogFacts(catalog);
    facts.read(outline);
    facts.readTypes(List.of());
    return facts;
  }

  static String policyQuery(Table table, String policy) {
    return "SELECT FROM "
        + Names.quote(new RelationName(table.schema(), table.name()))
        + " WHERE "
        + policy;
  }

  /** Reads what a parsed text names. */
  void read(Mentions mentions) {
    readNames(mentions);
    requireAll(mentions.functions(), functions);
    requireAll(mentions.operators(), operators);
  }

  /** Reads all that a text may name, and the same for the views and policies among that. */
  void read(Outline first) {
    int next = outlines.size();
    outlines.add(first);
    for (; next < outlines.size(); next++) {
      Mentions mentions = outlines.get(next).mentions();
      readNames(mentions);
      catalog
          .functions(mentions.attributes())
          .forEach(
              (name, routine) -> {
                if (!routine.builtIn()) {
                  functions.put(name, routine);
                }
              });
      for (RelationName name : mentions.tables()) {
        Table table = tables.get(name);
        if (table != null && outlined.add(new RelationName(table.schema(), table.name()))) {
          table.columns().forEach(column -> typesUsed.add(column.type()));
          Stream.concat(
                  Stream.ofNullable(table.viewDefinition()),
                  table.policies().stream().map(policy -> policyQuery(table, policy)))
              .forEach(sql -> outlines.add(Outline.of(StatementText.of(sql, false, true))));
        }
      }
    }
  }

  /** Reads the users' code behind the types of all columns, and notes which of them are used. */
  void readTypes(Collection<Reference> references) {

    // A rewrite can name no type that its original could not.
    if (!(catalog instanceof CatalogFacts original && original.types.isEmpty())) {
      Set<String> names = new HashSet<>(typesUsed);
      names.addAll(COMMON_TYPES);
      tables.values().forEach(table -> table.columns().forEach(column -> names.add(column.type())));
      types.putAll(catalog.types(names));
    }
    for (Reference reference : types.isEmpty() ? List.<Reference>of() : references) {
      Column entry = reference.column() == null ? null : reference.column().sourceEntry();
      if (entry != null) {
        typesUsed.add(entry.type());
      }
    }
    spare.putAll(catalog.functions(SPARE_FUNCTIONS));
    spare.putAll(catalog.operators(SPARE_OPERATORS));
  }

  /**
   * Names after a row's may be calls. One that gives another number of rows must be known for one.
   */
  void readHiddenCalls(Set<String> attributes) {
    catalog
        .functions(attributes)
        .forEach(
            (name, routine) -> {
              if (routine.aggregate() || routine.returnsSet()) {
                throw new Refusal(Reason.UNCERTAIN_NAME, name + " may be a call");
              } else if (!routine.builtIn()) {
                signatures.add(Mentions.signature(name, 1));
                functions.put(name, routine);
              }
            });
  }

  private void readNames(Mentions mentions) {
    Set<String> calls = new HashSet<>(mentions.functions());
    calls.addAll(mentions.fields());
    signatures.addAll(mentions.signatures());
    mentions.fields().forEach(field -> signatures.add(Mentions.signature(field, 1)));
    functionSchemas.addAll(mentions.functionSchemas());
    tables.putAll(catalog.tables(mentions.tables()));
    functions.putAll(catalog.functions(calls));
    operators.putAll(catalog.operators(mentions.operators()));
    typesUsed.addAll(mentions.types());
    settings.addAll(mentions.settings());
  }

  private static void requireAll(Set<String> names, Map<String, Routine> found) {
    for (String name : names) {
      if (!found.containsKey(name)) {
        throw new Refusal(Reason.NOT_UNDERSTOOD, name + " is not in the catalog");
      }
    }
  }

  Table table(RelationName name) {
    Table table =
        tables.computeIfAbsent(name, missing -> catalog.tables(Set.of(missing)).get(missing));
    if (table == null) {
      throw new Refusal(Reason.UNKNOWN_RELATION, name.toString());
    }
    return table;
  }

  Columns columns(RelationName name) {
    Table table = table(name);
    return columns.computeIfAbsent(name, absent -> Columns.stored(name, table));
  }

  /** The tables and views that the statement reaches. */
  public Collection<Table> tables() {
    return Collections.unmodifiableCollection(tables.values());
  }

  /** By name, the functions, operators and conversions that the statement may run. */
  public SortedMap<String, Routine> routines() {
    SortedMap<String, Routine> all = new TreeMap<>(functions);
    all.putAll(operators);
    types(typesUsed).forEach((type, routine) -> all.put("the type " + type, routine));
    return all;
  }

  /** The server's settings that it reads. */
  public Set<String> settings() {
    return Collections.unmodifiableSet(settings);
  }

  /** The texts among those reached of which only an outline is known. */
  public List<Outline> outlines() {
    return Collections.unmodifiableList(outlines);
  }

  /** The functions that it names. */
  public Set<String> functionNames() {
    return Collections.unmodifiableSet(functions.keySet());
  }

  /** As in {@link Mentions}. Those of the {@link #outlines} are missing. */
  public Set<String> signatures() {
    return Collections.unmodifiableSet(signatures);
  }

  public Set<String> functionSchemas() {
    return Collections.unmodifiableSet(functionSchemas);
  }

  public Set<String> operatorSymbols() {
    return Collections.unmodifiableSet(operators.keySet());
  }

  public @Nullable Routine function(String name) {
    return functions.get(name);
  }

  public @Nullable Routine operator(String symbol) {
    return operators.get(symbol);
  }

  /** Whether it is a call of an aggregate, outside a window. */
  public boolean isAggregate(Expr node) {
    Routine routine =
        node instanceof Expr.Apply call && call.is(Expr.Form.CALL)
            ? functions.get(call.name())
            : null;
    return routine != null && routine.aggregate();
  }

  public boolean returnsSet(Expr node) {
    Routine routine =
        node instanceof Expr.Apply call && call.is(Expr.Form.CALL)
            ? functions.get(call.name())
            : null;
    return routine != null && routine.returnsSet();
  }

  /** Whether a function can be taken to do what its name means in PostgreSQL. */
  public boolean isStandard(String function) {
    return isStandard(functions.getOrDefault(function, spare.get(function)));
  }

  public boolean isStandardOperator(String symbol) {
    return isStandard(operators.getOrDefault(symbol, spare.get(symbol)));
  }

  private static boolean isStandard(@Nullable Routine routine) {
    return routine != null && routine.packaged();
  }

  /** The users' casts and checks of every type that a value of the statement may have. */
  public Collection<Routine> conversions() {
    return Collections.unmodifiableCollection(types.values());
  }

  @Override
  public Map<RelationName, Table> tables(Set<RelationName> names) {
    Map<RelationName, Table> found = among(tables, names);
    // A rule may have put a projection in place of its table.
    for (Table table : tables.values()) {
      for (TableProjection each : table.projections()) {
        if (names.contains(each.view())) {
          found.putIfAbsent(each.view(), each.asTable(table));
        }
      }
    }
    return found;
  }

  @Override
  public Map<String, Routine> functions(Set<String> names) {
    Map<String, Routine> found = among(spare, names);
    found.putAll(among(functions, names));
    return found;
  }

  @Override
  public Map<String, Routine> operators(Set<String> symbols) {
    Map<String, Routine> found = among(spare, symbols);
    found.putAll(among(operators, symbols));
    return found;
  }

  @Override
  public Map<String, Routine> types(Set<String> names) {
    return among(types, names);
  }

  private static <N, V> Map<N, V> among(Map<N, V> known, Set<N> names) {
    Map<N, V> found = new HashMap<>();
    for (N name : names) {
      V value = known.get(name);
      if (value != null) {
        found.put(name, value);
      }
    }
    return found;
  }
}
