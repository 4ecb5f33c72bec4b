package io.dpsub.reread;

import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.StatementText;

/** Has Calcite read a form back. */
public final class SecondReader {
  /** What Calcite made of a form. */
  public enum Verdict {
    AGREES,
    /** The form must not be used. */
    DISAGREES,
    /** Calcite lacks some of its syntax, which says nothing against it. */
    SYNTAX_UNKNOWN
  }

  /** A verdict, and unless it agrees, the cause. That may name relations, but holds no literal. */
  public record Opinion(Verdict verdict, String detail) {
    static final Opinion AGREES = new Opinion(Verdict.AGREES, "");
  }

  private SecondReader() {}

  /**
   * The first form that changes a text loads Calcite, which takes far longer than a reading. So
   * this is not for a thread that somebody waits for.
   */
  public static Opinion read(Optimizable statement, Form form) {
    Recipe recipe = form.recipe();
    if (recipe.steps().isEmpty() && recipe.orders().isEmpty()) {
      // Settings leave the blocks in the caller's own words.
      return Opinion.AGREES;
    }
    StatementText text = statement.text();
    Lexer lexer = new Lexer(form.query().text(), text.prepared(), text.standardStrings());
    try {
      ReadQuery read = CalciteReading.of(Mask.of(TokenRun.of(lexer)));
      return new Agreement(statement.blocks(recipe), form)
          .objection(read)
          .map(objection -> new Opinion(Verdict.DISAGREES, objection))
          .orElse(Opinion.AGREES);
    } catch (UnknownSyntaxException e) {
      return new Opinion(Verdict.SYNTAX_UNKNOWN, String.valueOf(e.getMessage()));
    }
  }
}
