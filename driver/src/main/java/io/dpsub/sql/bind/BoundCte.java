package io.dpsub.sql.bind;

import io.dpsub.sql.syntax.QuerySyntax;

/** One query of a WITH clause. */
public final class BoundCte {
  private final QuerySyntax.Cte syntax;
  private final BoundQuery query;
  private final boolean recursive;
  private final boolean namedOnce;

  BoundCte(QuerySyntax.Cte syntax, BoundQuery query, boolean recursive, boolean namedOnce) {
    this.syntax = syntax;
    this.query = query;
    this.recursive = recursive;
    this.namedOnce = namedOnce;
  }

  public QuerySyntax.Cte syntax() {
    return syntax;
  }

  public BoundQuery query() {
    return query;
  }

  /** Whether its clause says RECURSIVE, so that it may read itself or a later CTE. */
  public boolean recursive() {
    return recursive;
  }

  /** Whether the server is certain to put a copy of it in place of each reader. */
  public boolean inlined() {
    return !recursive
        && switch (syntax.evaluation()) {
          case INLINED -> true;
          case MATERIALIZED -> false;
          case UNSAID -> namedOnce;
        };
  }
}
