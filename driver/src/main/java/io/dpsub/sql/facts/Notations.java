package io.dpsub.sql.facts;

import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromNode;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.bind.OutputColumn;
import io.dpsub.sql.bind.Reference;
import io.dpsub.sql.facts.Notation.Kind;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Keywords;
import io.dpsub.stats.Column;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the {@link Notation} of a statement's values. For one thread. */
final class Notations {
  private static final int DEEPEST = 64;
  private static final Set<String> TEXT_MAKERS =
      Keywords.words(
          """
          lower upper initcap concat concat_ws btrim ltrim rtrim left right replace substr
          substring split_part lpad rpad to_char md5 format regexp_replace string_agg ||""");
  private static final Set<String> PLAIN_MAKERS =
      Keywords.words(
          "date to_date to_timestamp make_date date_bin now current_date bool_and bool_or every");
  private static final Set<String> COUNTERS =
      Keywords.words(
          """
          count length char_length octet_length strpos position row_number rank dense_rank ntile
          width_bucket cardinality array_length grouping""");

  private final BoundStatement statement;
  private final IdentityHashMap<Expr, Notation> known = new IdentityHashMap<>();
  private @Nullable Notation text;
  private int depth;
  private int unknownWidths;

  Notations(BoundStatement statement) {
    this.statement = statement;
  }

  BoundStatement statement() {
    return statement;
  }

  /** The columns that a name may show: one, those that USING merges, or none if unknown. */
  List<ItemColumn> columns(Expr.Name name) {
    Reference reference = statement.reference(name);
    FromNode owner = reference.owner();
    if (reference.column() != null || owner == null || owner.items().size() == 1) {
      return Stream.ofNullable(reference.column()).toList();
    }
    return owner.items().stream()
        .map(item -> new ItemColumn(item, name.path().get(0)))
        .filter(column -> column.item().columns().names().contains(column.name()))
        .toList();
  }

  Notation of(OutputColumn output) {
    return output.column() != null
        ? of(output.column())
        : output.value() == null ? Notation.UNKNOWN : of(output.value());
  }

  Notation of(ItemColumn column) {
    Column entry = column.entry();
    Notation declared = entry == null ? Notation.UNKNOWN : Notation.of(entry);
    if (declared.isSingle() || depth > DEEPEST) {
      return declared;
    }
    if (column.item().origin() instanceof Origin.Functions functions) {
      return functions.calls().size() == 1 && column.item().columnAliases().size() == 1
          ? of(functions.calls().get(0).expression())
          : declared;
    }
    BoundQuery query = column.item().query();
    if (query == null || column.item().columns().open()) {
      return declared;
    }
    depth++;
    Notation derived = of(query, column.item().columns().names().indexOf(column.name()));
    depth--;
    return entry == null || derived.isSingle() ? derived : declared;
  }

  /** That of one output column, counted from 0. */
  Notation of(BoundQuery query, int position) {
    if (query instanceof BoundSelect select) {
      boolean listed = select.listsAllOutputs() && position < select.outputs().size();
      return listed ? of(select.outputs().get(position)) : Notation.UNKNOWN;
    }
    if (query instanceof BoundQuery.Compound compound) {
      Notation first = of(compound.arms().get(0), position);
      // The first arm gives a recursive query its types.
      boolean recursive =
          compound.arms().stream()
              .flatMap(arm -> arm.fromItems().stream())
              .anyMatch(item -> item.origin() instanceof Origin.Recursion);
      return recursive && (first.kind() == Kind.WHOLE || first.kind() == Kind.PLAIN)
          ? first
          : compound.arms().stream()
              .skip(1)
              .map(arm -> of(arm, position))
              .reduce(first, Notation::or);
    }
    return query instanceof BoundQuery.Values values
            && values.syntax().body() instanceof QuerySyntax.Values list
        ? either(
            list.rows().stream()
                .map(row -> position < row.size() ? of(row.get(position)) : Notation.UNKNOWN))
        : Notation.UNKNOWN;
  }

  Notation of(Expr value) {
    Notation found = known.get(value);
    if (found == null) {
      found = ++depth > DEEPEST ? Notation.UNKNOWN : derive(value);
      depth--;
      known.put(value, found);
    }
    return found;
  }

  private Notation derive(Expr value) {
    if (value instanceof Expr.Name name) {
      return either(columns(name).stream().map(this::of));
    } else if (value instanceof Expr.Literal literal) {
      return Notation.of(literal);
    } else if (value instanceof Expr.Subquery subquery) {
      return switch (subquery.use()) {
        case SCALAR, COMPARED_ROW -> of(statement.body(subquery), 0);
        case ARRAY -> Notation.UNKNOWN;
        default -> Notation.PLAIN;
      };
    }
    if (!(value instanceof Expr.Apply apply)) {
      return some(Kind.FIXED);
    }
    return switch (apply.form()) {
      case CAST -> cast(apply.name(), of(apply.arguments().get(0)));
      case CALL, WINDOW_CALL ->
          statement.catalog().isStandard(apply.name()) ? call(apply) : Notation.UNKNOWN;
      case OPERATOR ->
          statement.catalog().isStandardOperator(apply.name()) ? operator(apply) : Notation.UNKNOWN;
      case SYNTAX, SAFE_SYNTAX -> call(apply);
      case ROW -> Notation.UNKNOWN;
      default -> Notation.PLAIN;
    };
  }

  /** The modifier of a cast is not known. */
  private Notation cast(String type, Notation value) {
    Notation named = Notation.ofType(type);
    if (value.kind() == Kind.NULL && !named.isSingle()) {
      return named.kind() == Kind.NUMERIC ? value : named;
    }
    return switch (type) {
      case "numeric" -> value.hasScale() ? some(Kind.SCALED) : named;
      case "bpchar" -> value.kind() == Kind.UNTYPED ? value : named;
      case "text", "varchar" -> text();
      default -> named;
    };
  }

  private Notation operator(Expr.Apply operator) {
    List<Expr> sides = operator.arguments();
    Notation left = of(sides.get(0));
    Notation right = of(sides.get(sides.size() - 1));
    return switch (operator.name()) {
      case "+", "-", "*", "/", "%" -> {
        boolean difference = operator.name().equals("-") && right.kind() != Kind.INTERVAL;
        if (left.kind() == Kind.PLAIN) {
          // A point in time moves, or two give the one interval that lies between them.
          yield difference && !right.hasScale() ? some(Kind.FIXED) : left;
        }
        Notation result = left.combined(operator.name(), right);
        yield result.kind() == Kind.SCALED && result.width() < 0 ? some(Kind.SCALED) : result;
      }
      case "->>", "#>>" -> text();
      default -> operator.isCondition() ? Notation.PLAIN : call(operator);
    };
  }

  private Notation call(Expr.Apply call) {
    String name = call.name();
    List<Expr> arguments = call.arguments();
    if (COUNTERS.contains(name) || PLAIN_MAKERS.contains(name) || arguments.isEmpty()) {
      return COUNTERS.contains(name)
          ? Notation.WHOLE
          : PLAIN_MAKERS.contains(name) ? Notation.PLAIN : Notation.UNKNOWN;
    }
    if (TEXT_MAKERS.contains(name)) {
      // Ranges, arrays and documents have functions of these names too.
      boolean scalar = arguments.stream().noneMatch(each -> of(each).kind() == Kind.UNKNOWN);
      return scalar ? text() : Notation.UNKNOWN;
    }
    Notation first = of(arguments.get(0));
    int last = arguments.size() - 1;
    return switch (name) {
      case "abs", "min", "max", "nullif", "unnest" -> first;
      case "sum" -> first.kind() == Kind.WHOLE ? Notation.scaled(0) : first.combined("+", first);
      case "avg" -> first.combined("/", Notation.scaled(0));
      case "date_part" -> Notation.FLOAT;
      case "extract" -> some(Kind.SCALED);
      case "date_trunc" ->
          last > 0 && of(arguments.get(1)).kind() == Kind.PLAIN ? Notation.PLAIN : Notation.UNKNOWN;
      case "floor", "ceil", "ceiling", "round", "trunc" ->
          last == 0
              ? Notation.scaled(0)
              : arguments.get(1).constant() ? some(Kind.SCALED) : Notation.NUMERIC;
      case "generate_series" ->
          call.constant() && first.kind() != Kind.WHOLE && first.kind() != Kind.PLAIN
              ? some(Kind.FIXED)
              : first.kind() == Kind.PLAIN ? first : either(arguments.stream().map(this::of));
      case "coalesce", "greatest", "least", Expr.CASE_WITH_ELSE, Expr.CASE_WITHOUT_ELSE ->
          either(call.results().stream().map(this::of));
      case "", "timezone", Expr.ESCAPED_CALL ->
          first.kind() == Kind.PLAIN ? text() : Notation.UNKNOWN;
      default -> Notation.UNKNOWN;
    };
  }

  private static Notation either(Stream<Notation> choices) {
    return choices.reduce(Notation::or).orElse(Notation.UNKNOWN);
  }

  /** A width that all its values share, and no other expression is known to. */
  private Notation some(Kind kind) {
    return new Notation(kind, --unknownWidths);
  }

  /** A computed text may have any collation that the statement brings in. */
  private Notation text() {
    if (text == null) {
      text = Collations.mayBeInexact(statement) ? Notation.TEXTUAL : Notation.PLAIN;
    }
    return text;
  }
}
