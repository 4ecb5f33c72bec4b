package io.dpsub.sql.facts;

import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.CatalogFacts;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.stats.Routine;
import io.dpsub.stats.Witness;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Finds the rights for which the server asks one text's role, but perhaps not another's. */
public final class Privileges {
  private static final String NO_RIGHT =
      """
      CASE WHEN EXISTS (SELECT FROM (%s) called (id) WHERE NOT pg_catalog.has_function_privilege(id, 'EXECUTE')) \
      THEN pg_catalog.current_setting('dpsub.no_right_to_execute') ELSE '' END""";

  private static final String NAMED = "SELECT oid FROM pg_catalog.pg_proc WHERE proname = ANY (%s)";

  /** The overloads that the calls can mean, by their schemas and numbers of arguments. */
  private static final String CALLABLE =
      """
       AND (pg_catalog.concat(proname, '/', pronargs) = ANY (%s) OR pronargdefaults > 0 \
      OR provariadic <> 0 OR prokind = 'a') AND pg_catalog.arraycontained(\
      pg_catalog.parse_ident(pronamespace::pg_catalog.regnamespace::pg_catalog.text), \
      pg_catalog.array_cat(pg_catalog.current_schemas(true)::pg_catalog.text[], %s))""";

  private Privileges() {}

  /** What a role needs for the first text, and would not need for the second. */
  public static Set<Claim> dropped(BoundStatement before, BoundStatement after) {
    Set<Claim> needed = needed(before, before.ownQueries());
    needed.removeAll(needed(after, planned(after)));
    return needed;
  }

  /** What a star needs, even under EXISTS. */
  public static List<Claim> ofAllColumns(BoundQuery query) {
    return query.fromItems().stream()
        .map(FromItem::origin)
        .filter(Origin.Stored.class::isInstance)
        .<Claim>map(origin -> new Claim.MayRead(((Origin.Stored) origin).name(), "", true))
        .toList();
  }

  /** All queries but the CTEs that nothing reads, and what only those hold. */
  private static List<BoundQuery> planned(BoundStatement statement) {
    Set<BoundQuery> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<BoundQuery> found = new ArrayList<>(List.of(statement.query()));
    for (int i = 0; i < found.size(); i++) {
      BoundQuery query = found.get(i);
      // Its own CTEs come first, and come again where it reads them.
      statement.children(query).stream()
          .skip(query.ctes().size())
          .filter(child -> child.place().editable() && seen.add(child))
          .forEach(found::add);
    }
    return found;
  }

  private static Set<Claim> needed(BoundStatement statement, List<BoundQuery> queries) {
    Set<Claim> needed = new HashSet<>();
    Set<FromItem> items = new HashSet<>();
    for (BoundQuery query : queries) {
      for (FromItem item : query.fromItems()) {
        if (item.origin() instanceof Origin.Stored stored) {
          items.add(item);
          needed.add(new Claim.MayRead(stored.name(), "", false));
        }
      }
    }
    for (Expr.Name name : statement.names()) {
      if (statement.reference(name).owner() instanceof FromItem item
          && items.contains(item)
          && item.origin() instanceof Origin.Stored stored) {
        ItemColumn column = statement.column(name);
        needed.add(
            new Claim.MayRead(
                stored.name(),
                column == null ? name.path().toString() : column.name(),
                column == null || column.entry() == null));
      }
    }
    return needed;
  }

  /**
   * An expression that fails unless the role may execute each overload that a call may mean;
   * nothing if it calls only the server's own operators and aggregates. The server asks for that
   * right only where a call is left in the plan, and a step can let it prune one that is still in
   * the text.
   */
  public static Optional<String> toExecute(CatalogFacts catalog) {
    Set<String> functions = new TreeSet<>(catalog.functionNames());
    functions.removeIf(name -> isOwnAggregate(Objects.requireNonNull(catalog.function(name))));
    Set<String> operators = new TreeSet<>(catalog.operatorSymbols());
    operators.removeIf(symbol -> Objects.requireNonNull(catalog.operator(symbol)).builtIn());
    List<String> called = new ArrayList<>();
    if (!catalog.conversions().isEmpty()) {
      called.add("SELECT castfunc FROM pg_catalog.pg_cast WHERE oid >= 16384 AND castfunc <> 0");
      // The checks of a domain.
      Set<String> checks = new TreeSet<>();
      catalog.conversions().stream()
          .flatMap(conversion -> conversion.witnesses().stream())
          .filter(witness -> witness.kind() == Witness.Kind.FUNCTIONS)
          .forEach(witness -> checks.add(witness.key()));
      called.add(NAMED.formatted(Witness.array(checks)));
    }
    if (!functions.isEmpty()) {
      String callable =
          CALLABLE.formatted(
              Witness.array(new TreeSet<>(catalog.signatures())),
              Witness.array(new TreeSet<>(catalog.functionSchemas())));
      called.add(
          NAMED.formatted(Witness.array(functions))
              + (catalog.outlines().isEmpty() ? callable : ""));
    }
    if (!operators.isEmpty()) {
      called.add(
          "SELECT oprcode::pg_catalog.oid FROM pg_catalog.pg_operator WHERE oid >= 16384 AND oprname = ANY (%s)"
              .formatted(Witness.array(operators)));
    }
    return called.isEmpty()
        ? Optional.empty()
        : Optional.of(NO_RIGHT.formatted(String.join(" UNION ALL ", called)));
  }

  private static boolean isOwnAggregate(Routine routine) {
    return routine.builtIn() && routine.aggregate();
  }
}
