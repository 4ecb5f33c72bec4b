package io.dpsub.sql.bind;

import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Something that yields rows. Two are the same query only if they are the same object. */
public sealed interface BoundQuery
    permits BoundSelect, BoundQuery.AliasedJoin, BoundQuery.Compound, BoundQuery.Values {
  Place place();

  /** Its output columns, as an enclosing query sees them. */
  Columns columns();

  /** Its own expressions, in the order in which the server's parser reads them. */
  List<Term> terms();

  /** Null for an aliased join. */
  @Nullable QuerySyntax syntax();

  /** In the text that it stands in, which is a view's own unless it is editable. */
  default Span span() {
    return Objects.requireNonNull(syntax()).span();
  }

  default List<BoundCte> ctes() {
    return List.of();
  }

  /** The scopes in which its expressions and lateral items found their names. */
  default Stream<Scope> scopes() {
    return Stream.concat(
            terms().stream().map(Term::scope), fromItems().stream().map(FromItem::lateralScope))
        .filter(Objects::nonNull)
        .distinct();
  }

  default FromClause from() {
    return FromClause.NONE;
  }

  default List<FromItem> fromItems() {
    return from().items();
  }

  /** Every node of its own expressions, outside subqueries. */
  default List<Expr> nodes() {
    List<Expr> nodes = new ArrayList<>();
    terms().forEach(term -> nodes.addAll(term.nodes()));
    return nodes;
  }

  /**
   * Where a query stands.
   *
   * @param use null unless it stands in an expression
   * @param editable false inside a view or policy, whose text is not ours to change
   * @param seesOuter whether it is inside a subquery, from where an enclosing query can be seen
   * @param correlated whether it names a column of an enclosing query
   */
  record Place(Expr.@Nullable Use use, boolean editable, boolean seesOuter, boolean correlated) {}

  /** A run of set operations. */
  record Compound(
      Place place,
      @Override QuerySyntax syntax,
      @Override List<BoundCte> ctes,
      List<BoundQuery> arms,
      List<Term> terms)
      implements BoundQuery {
    @Override
    public Columns columns() {
      return arms.get(0).columns();
    }
  }

  /** A VALUES list. */
  record Values(
      Place place,
      QuerySyntax syntax,
      @Override List<BoundCte> ctes,
      int rows,
      Columns columns,
      List<Term> terms)
      implements BoundQuery {}

  /**
   * A join whose alias hides its tables.
   *
   * @param showsOrder whether something sees its columns by position
   */
  record AliasedJoin(
      Place place,
      @Override Span span,
      @Override FromClause from,
      List<OutputColumn> outputs,
      Columns columns,
      boolean showsOrder)
      implements BoundQuery {
    @Override
    public List<Term> terms() {
      return from.terms();
    }

    @Override
    public @Nullable QuerySyntax syntax() {
      return null;
    }
  }
}
