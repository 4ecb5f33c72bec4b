package io.dpsub.rewrite.projection;

import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.RowText;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Names;
import io.dpsub.stats.ProjectionDefinition;
import io.dpsub.stats.Routine;
import io.dpsub.stats.TableProjection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One relation of a SELECT, as a derived table over a projection. Its keys keep their names. */
public final class ProjectedTable {
  private static final Pattern ONLY = Pattern.compile("(?is)only\\b.*");

  final BlockEdit edit;
  final BoundStatement statement;
  private final FromItem item;
  private final TableProjection projection;
  private final ProjectionDefinition definition;
  private final String alias;

  /** Whether an outer join can put NULLs in its place, which an expression need not pass on. */
  private final boolean padded;

  /** The derived table's columns, by label. */
  private final Map<String, String> columns = new LinkedHashMap<>();

  private final Map<String, String> labels = new HashMap<>();

  /** The relation's names that neither a key nor a sum accounts for so far. */
  private final Set<Expr.Name> open = new HashSet<>();

  private final List<Edit> keyEdits = new ArrayList<>();

  public ProjectedTable(BlockEdit edit, FromItem item, TableProjection projection) {
    this.edit = edit;
    this.item = item;
    this.projection = projection;
    statement = edit.statement();
    definition = projection.definition();
    alias = Unsound.UNRESOLVED.ifNull(item.name());
    padded = (edit.select().from().nullable() & item.relations()) != 0;
    open.addAll(namesOf(statement, item));
  }

  /** All that the statement reads of a relation, which must be plain columns. */
  public static List<Expr.Name> namesOf(BoundStatement statement, FromItem item) {
    Unsound.UNRESOLVED.unless(
        statement.names().stream().allMatch(name -> statement.reference(name).owner() != null));
    List<Expr.Name> names =
        statement.names().stream()
            .filter(
                name ->
                    Objects.requireNonNull(statement.reference(name).owner())
                        .items()
                        .contains(item))
            .toList();
    Unsound.NOT_A_COLUMN.unless(names.stream().allMatch(name -> statement.column(name) != null));
    return names;
  }

  /** Throws {@link Unsound} unless the projection covers the query. */
  public void write() {
    BoundSelect select = edit.select();
    Unsound.NOT_COVERED.unless(!ONLY.matcher(statement.text().at(item.span())).matches());
    select.terms().forEach(term -> coverKeyExpressions(term.expression()));
    List.copyOf(open).forEach(this::coverKey);
    if (select.grouped()) {
      new WeightedAggregates(this).write();
    } else if (!select.select().distinct() || select.windows()) {
      Set<Expr.Name> passed = Set.copyOf(open);
      passed.forEach(this::passSum);
      new PassedSums(edit).require(select, passed);
    }
    Unsound.NOT_COVERED.unless(open.isEmpty());

    keyEdits.forEach(each -> edit.replace(each.span(), each.replacement()::accept));
    // Naming it makes the form fail on another projection of the same name.
    column(definition.version());
    String own = edit.freshName("projection");
    String list =
        columns.entrySet().stream()
            .map(
                each ->
                    each.getValue().replaceFirst("\\?", own) + " AS " + Names.quote(each.getKey()))
            .collect(Collectors.joining(", "));
    edit.replace(
        item.span(),
        Sql.text(
            "(SELECT %s FROM %s %s) %s"
                .formatted(list, Names.quote(projection.view()), own, Names.quote(alias))));
    edit.relyOn(projection.witness());
  }

  /** Inner expressions go first, so that GROUP BY and the select list come out alike. */
  private void coverKeyExpressions(Expr expression) {
    if (definition.keys().stream().allMatch(key -> isColumn(key.expression()))) {
      return;
    }
    List<Expr> nodes = expression.nodes();
    for (int i = nodes.size() - 1; i >= 0; i--) {
      Expr node = nodes.get(i);
      int key = isOpen(node) ? keyOf(node) : 0;
      if (node instanceof Expr.Name name) {
        coverKey(name);
      } else if (key > 0) {
        keyEdits.add(column("key" + key).replacing(node.span()));
        close(node);
      }
    }
  }

  private void coverKey(Expr.Name name) {
    int key = open.contains(name) ? keyOf(name) : 0;
    if (key > 0) {
      ItemColumn column = Objects.requireNonNull(statement.column(name));
      String type = definition.keys().get(key - 1).enumType();
      Unsound.OVERLOADED.unless(
          type == null
              || statement
                  .catalog()
                  .types(Set.of(Objects.requireNonNull(column.entry()).type()))
                  .isEmpty());
      columns.put(
          column.name(), type == null ? "?.key" + key : "CAST(?.key" + key + " AS " + type + ")");
      open.remove(name);
    }
  }

  /** The column keeps its name and its type, and holds its group's sum. */
  private void passSum(Expr.Name name) {
    int measure = measureOf(name);
    Unsound.NOT_COVERED.unless(measure > 0 && summedType(measure) != null);
    Unsound.TYPE.unless("numeric".equals(summedType(measure)));
    columns.put(Objects.requireNonNull(statement.column(name)).name(), "?.sum" + measure);
    open.remove(name);
  }

  /** Counted from 1, and 0 if it is none. */
  private int keyOf(Expr value) {
    return find(
        value, definition.keys().stream().map(ProjectionDefinition.Key::expression).toList());
  }

  int measureOf(Expr value) {
    return find(
        value,
        definition.measures().stream().map(ProjectionDefinition.Measure::expression).toList());
  }

  @Nullable String summedType(int measure) {
    return definition.measures().get(measure - 1).summedType();
  }

  private int find(Expr value, List<String> expressions) {
    boolean plain = value instanceof Expr.Name;
    if ((padded && !plain) || !isOverRow(statement, item, value)) {
      return 0;
    }
    int number = 1 + expressions.indexOf(spelling(statement, value));
    // The projection was computed with PostgreSQL's own functions, operators and casts.
    Unsound.OVERLOADED.unless(
        number == 0
            || plain
            || statement.catalog().routines().values().stream().allMatch(Routine::packaged));
    return number;
  }

  /** Whether it depends on this relation's row, and on nothing else. */
  public static boolean isOverRow(BoundStatement statement, FromItem item, Expr value) {
    return !value.constant()
        && value.nodes().stream()
            .allMatch(
                node ->
                    node instanceof Expr.Name
                        ? statement.column(node) != null
                            && Objects.requireNonNull(statement.column(node)).item().equals(item)
                        : !(node instanceof Expr.Subquery || node instanceof Expr.Parameter));
  }

  public static String spelling(BoundStatement statement, Expr value) {
    return RowText.of(
        statement.text(), value, name -> Objects.requireNonNull(statement.column(name)).name());
  }

  private static boolean isColumn(String expression) {
    return Names.alwaysQuote(Names.parse(expression)).equals(expression);
  }

  /** Whether it can differ between the rows of one group. */
  boolean isOpen(Expr value) {
    return statement.namesIn(value.span()).stream().anyMatch(open::contains);
  }

  void close(Expr value) {
    statement.namesIn(value.span()).forEach(open::remove);
  }

  /** A column of the view, as the SELECT reaches it. */
  Sql column(String name) {
    String label = labels.computeIfAbsent(name, first -> edit.freshName("stored"));
    columns.put(label, "?." + name);
    return Sql.column(alias, label);
  }

  /** A row of NULLs stands for one row. */
  Sql weight() {
    Sql weight = column(ProjectionDefinition.WEIGHT);
    return padded ? Sql.of("coalesce(%s, 1)", weight) : weight;
  }

  /** An expression of the query's, with the keys in place of their expressions. */
  Sql copy(Expr value, List<Edit> more) {
    return Sql.of(
        "(%s)", Sql.copy(value.span(), Stream.concat(more.stream(), keyEdits.stream()).toList()));
  }
}
