package io.dpsub.sql.syntax;

import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Span;
import io.dpsub.sql.text.StatementText;
import io.dpsub.sql.text.Token;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/** One spelling for an expression over a table's row, whatever its spacing, case and aliases. */
public final class RowText {
  private RowText() {}

  /** Lower case, a space between tokens, and each column's own name in quotes. */
  public static String of(StatementText text, Expr value, Function<Expr.Name, String> column) {
    List<Expr> names =
        value.nodes().stream()
            .filter(Expr.Name.class::isInstance)
            .sorted(Comparator.comparingInt(name -> name.span().start()))
            .toList();
    StringJoiner tokens = new StringJoiner(" ");
    int copied = value.span().start();
    for (Expr name : names) {
      add(tokens, text, new Span(copied, name.span().start()));
      tokens.add(Names.alwaysQuote(column.apply((Expr.Name) name)));
      copied = name.span().end();
    }
    add(tokens, text, new Span(copied, value.span().end()));
    return tokens.toString();
  }

  private static void add(StringJoiner tokens, StatementText text, Span span) {
    for (Token token : Lexer.tokens(text.at(span), text.standardStrings())) {
      if (token.kind().significant()) {
        tokens.add(token.kind() == Token.Kind.WORD ? Names.fold(token.text()) : token.text());
      }
    }
  }
}
