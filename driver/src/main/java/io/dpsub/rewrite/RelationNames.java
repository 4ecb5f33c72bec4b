package io.dpsub.rewrite;

import io.dpsub.sql.bind.BoundCte;
import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.FromNode;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.bind.Reference;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Span;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** New names for a statement's relations and CTEs, and the edits that write them. */
final class RelationNames {
  /** The server cuts a name off after 63 bytes. */
  private static final int LONGEST_STEM = 55;

  private final BoundStatement statement;
  private final Map<FromItem, String> renamed = new HashMap<>();
  private final IdentityHashMap<QuerySyntax.Cte, String> renamedCtes = new IdentityHashMap<>();

  private final Map<String, String> quoted = new HashMap<>();

  /** Names that several relations have and must keep. */
  private final Set<String> shared = new HashSet<>();

  /** The names of columns that could hide a whole row. */
  private final Set<String> columns = new HashSet<>();

  RelationNames(BoundStatement statement) {
    this.statement = statement;
  }

  /**
   * No two relations have the same name, no CTE has that of another or of a table, and no whole row
   * has that of a column. The outermost keeps its own.
   */
  static RelationNames unique(BoundStatement statement) {
    RelationNames names = new RelationNames(statement);
    List<BoundQuery> queries =
        statement.ownQueries().stream()
            .sorted(Comparator.comparingInt(query -> query.span().start()))
            .toList();
    List<FromItem> items = queries.stream().flatMap(query -> query.fromItems().stream()).toList();
    Set<String> unknown = new HashSet<>();
    Set<FromNode> wholeRows = new HashSet<>();
    for (Expr.Name name : statement.names()) {
      Reference reference = statement.reference(name);
      if (reference.owner() == null) {
        unknown.add(name.path().get(0));
      } else if (reference.owner() instanceof FromItem item
          && reference.column() == null
          && name.path().size() == 1
          && !name.star()) {
        wholeRows.add(item);
      }
    }
    // A key that may be a label stays as it is written.
    for (BoundSelect select : statement.ownSelects()) {
      for (BoundSelect.Key key : select.keys()) {
        if (!key.certain() && key.written() instanceof Expr.Name name) {
          unknown.add(name.path().get(0));
        }
      }
    }
    if (!wholeRows.isEmpty()) {
      items.forEach(item -> names.columns.addAll(item.columns().names()));
    }
    // The alias of a function names its column too, and an unknown name may be a whole row.
    Map<Boolean, List<FromItem>> pinned =
        items.stream()
            .collect(
                Collectors.partitioningBy(
                    item ->
                        unknown.contains(item.name())
                            || (item.origin() instanceof Origin.Functions
                                && item.columnAliases().isEmpty())));
    Set<@Nullable String> taken = new HashSet<>();
    for (FromItem item : Objects.requireNonNull(pinned.get(true))) {
      if (!taken.add(item.name()) && item.name() != null) {
        names.shared.add(item.name());
      }
    }
    for (FromItem item : Objects.requireNonNull(pinned.get(false))) {
      String name = item.name();
      if (name == null
          || !taken.add(name)
          || (wholeRows.contains(item) && names.columns.contains(name))) {
        names.rename(item, names.fresh(name, taken));
      }
    }
    Set<@Nullable String> tables = new HashSet<>();
    for (FromItem item : items) {
      if (item.origin() instanceof Origin.Stored stored && stored.name().schema() == null) {
        tables.add(stored.name().name());
      }
    }
    queries.stream()
        .flatMap(query -> query.ctes().stream())
        .map(BoundCte::syntax)
        .filter(cte -> !tables.add(cte.name()))
        .forEach(cte -> names.renamedCtes.put(cte, names.fresh(cte.name(), tables)));
    return names;
  }

  private String fresh(@Nullable String old, Set<@Nullable String> taken) {
    String stem =
        old == null || old.getBytes(StandardCharsets.UTF_8).length > LONGEST_STEM
            ? "subquery"
            : old;
    int number = 2;
    while (taken.contains(stem + "_" + number)
        || columns.contains(stem + "_" + number)
        || statement.text().mentions(stem + "_" + number)) {
      number++;
    }
    taken.add(stem + "_" + number);
    return stem + "_" + number;
  }

  void rename(FromItem item, String name) {
    renamed.put(item, name);
  }

  @Nullable String of(FromItem item) {
    return renamed.getOrDefault(item, item.name());
  }

  /** Ready to write; null unless the name finds this relation from everywhere. */
  @Nullable String qualifier(FromItem item) {
    String name = of(item);
    return name == null || shared.contains(name)
        ? null
        : quoted.computeIfAbsent(name, Names::quote);
  }

  /** The edits to aliases, and to CTEs and their readers. */
  List<Edit> declarations() {
    List<Edit> edits = new ArrayList<>();
    renamedCtes.forEach(
        (cte, name) -> edits.add(Edit.replacing(cte.nameSpan(), Names.quote(name))));
    for (FromItem item : statement.fromItems()) {
      String cte =
          renamedCtes.get(
              item.origin() instanceof Origin.Cte read
                  ? read.cte().syntax()
                  : item.origin() instanceof Origin.Recursion read ? read.cte() : null);
      Span alias = item.nameSpan();
      if (renamed.containsKey(item) || (cte != null && alias == null)) {
        String name = Names.quote(Objects.requireNonNull(of(item)));
        edits.add(
            alias == null ? Edit.suffixing(item.span(), " " + name) : Edit.replacing(alias, name));
      }
      if (cte != null) {
        edits.add(Edit.replacing(item.contentSpan(), Names.quote(cte)));
      }
    }
    return edits;
  }

  /** The edit that writes a name with the one of its relation, if it needs one and can have it. */
  Optional<Edit> qualified(Expr.Name name) {
    Reference reference = statement.reference(name);
    if (!(reference.owner() instanceof FromItem item)) {
      return Optional.empty();
    }
    List<String> path = name.path();
    boolean row = name.star() || (path.size() == 1 && reference.column() == null);
    if (path.size() == (row ? 1 : 2) && !renamed.containsKey(item)) {
      return Optional.empty();
    }
    String rest = name.star() ? ".*" : row ? "" : "." + Names.quote(path.get(path.size() - 1));
    return Optional.ofNullable(qualifier(item))
        .map(relation -> Edit.replacing(name.span(), relation + rest));
  }
}
