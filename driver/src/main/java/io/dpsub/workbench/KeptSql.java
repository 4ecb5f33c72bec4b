package io.dpsub.workbench;

import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.Token;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PGobject;

/** A recipe as a script: its settings and its query, in a transaction. */
public final class KeptSql {
  private static final String SETTING = "SET LOCAL ";

  private KeptSql() {}

  /**
   * Empty for the original, and for a recipe that no longer fits.
   *
   * @param withValues whether the values stand in place of the markers, as psql needs
   */
  static String script(
      Optimizable statement, Recipe recipe, List<@Nullable Object> values, boolean withValues) {
    RewrittenSql sql = recipe.isNative() ? null : statement.unguarded(recipe, values).orElse(null);
    if (sql == null) {
      return "";
    }
    List<Integer> order = sql.parameterOrder();
    boolean keepsMarkers = !withValues && !order.isEmpty();
    List<String> lines = new ArrayList<>();
    if (statement.apply(recipe, values, 0).filter(Form::checksCut).isPresent()) {
      lines.add("-- Where the order leaves open which rows are cut off, it may keep other ones.");
    }
    if (keepsMarkers && !order.equals(IntStream.range(0, values.size()).boxed().toList())) {
      lines.add(
          order.stream()
              .map(index -> Integer.toString(index + 1))
              .collect(
                  Collectors.joining(
                      ", ", "-- Bind the original's parameters in this order: ", "")));
    }
    lines.add("BEGIN;");
    if (statement.isSharded()) {
      lines.add(SETTING + "citus.propagate_set_commands = local;");
    }
    recipe
        .serverSettings()
        .forEach((name, value) -> lines.add(SETTING + name + " = " + value + ";"));
    List<Token> tokens =
        statement.text().prepared()
            ? Lexer.tokens(sql.text(), true)
            : Lexer.serverTokens(sql.text(), true);
    if (statement.text().prepared() && !keepsMarkers) {
      tokens = filledIn(tokens, order.iterator(), values);
    }
    lines.add(SqlLayout.of(tokens) + ";");
    lines.add("COMMIT;");
    return String.join("\n", lines);
  }

  /** A plan in a word or two. Every plan turns JIT off, so that is named only where it is all. */
  static String repair(Form form) {
    List<String> parts = new ArrayList<>(form.recipe().rules());
    if (form.order() != null) {
      parts.add("join order");
    }
    Recipe recipe = form.recipe().without(Setting.NO_JIT);
    recipe.settings().forEach(setting -> parts.add(setting.toString()));
    return parts.isEmpty() ? Setting.NO_JIT.toString() : String.join(", ", parts);
  }

  /** Where a script's query starts. What comes before it holds nothing of the user's. */
  public static int queryOffset(String script) {
    int offset = 0;
    while (script.startsWith("--", offset)
        || script.startsWith("BEGIN;", offset)
        || script.startsWith(SETTING, offset)) {
      offset = script.indexOf('\n', offset) + 1;
    }
    return offset;
  }

  private static List<Token> filledIn(
      List<Token> tokens, Iterator<Integer> order, List<@Nullable Object> values) {
    StringBuilder sql = new StringBuilder();
    for (Token token : tokens) {
      sql.append(
          switch (token.kind()) {
            case MARKER -> " " + literal(values.get(order.next())) + " ";
            case OPERATOR -> token.text().replace("??", "?");
            default -> token.text();
          });
    }
    return Lexer.serverTokens(sql.toString(), true);
  }

  /** The cast gives the type that pgjdbc binds, and keeps a number from naming a column. */
  private static String literal(@Nullable Object value) {
    if (value == null || value instanceof Boolean) {
      return value == null ? "NULL" : "CAST(" + value + " AS boolean)";
    }
    if (value instanceof Number) {
      String type = value instanceof Integer ? "int" : value instanceof Long ? "bigint" : "numeric";
      Object digits = value instanceof BigDecimal decimal ? decimal.toPlainString() : value;
      return "CAST(" + digits + " AS " + type + ")";
    }
    String type = value instanceof PGobject typed ? typed.getType() : "varchar";
    return "CAST('%s' AS %s)".formatted(value.toString().replace("'", "''"), unsized(type));
  }

  /** Unquoted, these two would cut a value to a length of 1. */
  private static String unsized(String type) {
    return type.equals("bit") || type.equals("char") ? '"' + type + '"' : type;
  }
}
