package io.dpsub.sql;

import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Limits;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.StatementText;
import io.dpsub.sql.text.Token.Kind;
import io.dpsub.sql.text.TokenCursor;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Routine;
import io.dpsub.stats.Table;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Looks for writes, locks and volatile calls token by token, so that no syntax can hide one. */
final class SideEffects {
  private static final Set<String> LOCKS = Keywords.words("update share no key");

  private final Catalog catalog;
  private final Set<RelationName> visited = new HashSet<>();

  SideEffects(Catalog catalog) {
    this.catalog = catalog;
  }

  void requireNone(StatementText text) {
    if (text.body().length() > Limits.LENGTH) {
      throw new Refusal(Reason.TOO_LONG);
    }
    TokenCursor tokens = new TokenCursor(text);
    while (tokens.is("(")) {
      tokens.take();
    }
    if (!QueryParser.QUERY_STARTS.contains(tokens.word(0))) {
      throw new Refusal(Reason.NOT_A_QUERY);
    }
    scan(tokens);
  }

  private void scan(TokenCursor tokens) {
    Set<RelationName> names = new HashSet<>();
    Set<String> functions = new HashSet<>();
    Set<String> operators = new HashSet<>();
    String schema = null;
    while (!tokens.atEnd()) {
      requireNoClauseWithEffects(tokens);
      if (tokens.kind(0) == Kind.WORD || tokens.kind(0) == Kind.QUOTED_NAME) {
        String name = tokens.label();
        if (tokens.is("(")) {
          functions.add(name);
        }
        names.add(new RelationName(schema, name));
        schema = tokens.accept(".") ? name : null;
      } else if (tokens.kind(0) == Kind.OPERATOR) {
        operators.add(tokens.take().replace("??", "?"));
      } else {
        tokens.take();
      }
    }
    requireNotVolatile(catalog.functions(functions));
    requireNotVolatile(catalog.operators(operators));
    names.removeAll(visited);
    visited.addAll(names);
    for (Table table : catalog.tables(names).values()) {
      Stream.concat(Stream.ofNullable(table.viewDefinition()), table.policies().stream())
          .forEach(sql -> scan(new TokenCursor(StatementText.of(sql, false, true))));
    }
  }

  private static void requireNoClauseWithEffects(TokenCursor tokens) {
    if (tokens.is(";") && tokens.kind(1) != Kind.INVALID && !tokens.word(1).equals(";")) {
      throw new Refusal(Reason.SEVERAL_STATEMENTS);
    }
    if ((tokens.is("(") || tokens.is(")")) && startsWrite(tokens)) {
      throw new Refusal(tokens.is("(") ? Reason.MODIFIES_DATA : Reason.NOT_A_QUERY);
    }
    if (tokens.is("into")) {
      throw new Refusal(Reason.SELECT_INTO);
    }
    if (tokens.is("for") && LOCKS.contains(tokens.word(1))) {
      throw new Refusal(Reason.LOCKING_CLAUSE);
    }
  }

  /** None of these words is reserved, so each needs the next one to tell it from a name. */
  private static boolean startsWrite(TokenCursor tokens) {
    return switch (tokens.word(1)) {
      case "insert", "merge" -> tokens.word(2).equals("into");
      case "delete" -> tokens.word(2).equals("from");
      case "update" -> tokens.isName(2) || tokens.word(2).equals("only");
      default -> false;
    };
  }

  private static void requireNotVolatile(Map<String, Routine> routines) {
    routines.forEach(
        (name, routine) -> {
          if (routine.mayBeVolatile()) {
            throw new Refusal(Reason.VOLATILE_FUNCTION, name);
          }
        });
  }
}
