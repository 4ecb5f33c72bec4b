package io.dpsub.rewrite;

import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.bind.Reference;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Span;
import io.dpsub.sql.text.SqlWriter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one check that no name which a rule has copied binds to something else than before. */
record MovedNames(BoundStatement before, BoundStatement after, SqlWriter writer, Span scope) {

  boolean keepTheirOwners() {
    Map<Integer, Reference> references = new HashMap<>();
    before
        .namesIn(scope)
        .forEach(name -> references.put(name.span().end(), before.reference(name)));
    Map<Integer, FromItem> items = new HashMap<>();
    editableItems(before).forEach(item -> items.put(item.contentSpan().end(), item));
    for (Expr.Name name : after.namesIn(new Span(0, Integer.MAX_VALUE))) {
      int end = writer.oldEnd(name.span().end());
      if (end > scope.start()
          && end <= scope.end()
          && !isSame(references.get(end), after.reference(name))) {
        return false;
      }
    }
    return editableItems(after)
        .allMatch(item -> readsTheSame(items.get(writer.oldEnd(item.contentSpan().end())), item));
  }

  /** Which table owns an unqualified name is a fact from the catalog. */
  Set<Claim> claims() {
    Set<Claim> claims = new HashSet<>();
    before.queries().stream()
        .filter(query -> query.place().editable())
        .flatMap(query -> query.terms().stream())
        .filter(term -> scope.contains(term.expression().span()))
        .map(Term::scope)
        .distinct()
        .forEach(each -> each.justify(claims));
    return claims;
  }

  /** A join that merges columns is known by its relations. */
  private boolean isSame(@Nullable Reference old, Reference now) {
    List<FromItem> were = old == null || old.owner() == null ? List.of() : old.owner().items();
    List<FromItem> are = now.owner() == null ? List.of() : now.owner().items();
    return !were.isEmpty()
        && were.size() == are.size()
        && IntStream.range(0, were.size()).allMatch(i -> isSame(were.get(i), are.get(i)));
  }

  /** An item that the rule wrote stands in for the one whose name it has. */
  private boolean isSame(FromItem was, FromItem is) {
    int end = writer.oldEnd(is.span().end());
    return end == was.span().end() || (end < 0 && Objects.equals(is.name(), was.name()));
  }

  /** A CTE can hide a table, or another CTE, from text that moves. */
  private boolean readsTheSame(@Nullable FromItem old, FromItem now) {
    if (old != null
        && old.origin() instanceof Origin.Cte was
        && now.origin() instanceof Origin.Cte is) {
      return writer.oldEnd(is.cte().syntax().as().end()) == was.cte().syntax().as().end();
    }
    return old == null || old.origin().getClass() == now.origin().getClass();
  }

  private static Stream<FromItem> editableItems(BoundStatement statement) {
    return statement.queries().stream()
        .filter(query -> query.place().editable())
        .flatMap(query -> query.fromItems().stream());
  }
}
