package io.dpsub.optimizer.explain;

import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Reading;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.rewrite.Recipe;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * A row of {@code EXPLAIN DPSUB ALL}.
 *
 * @param rules their names, comma-separated
 * @param sql run by itself through any client, it gives the original's answer
 * @param parameters for each marker the caller's index, counted from 1 and comma-separated
 */
public record ListedForm(String rules, String settings, String sql, String parameters) {
  /** The names of the columns, in the order of {@link #values}. */
  public static final List<String> COLUMNS = List.of("rules", "settings", "sql", "parameters");

  /** Every sound form, promising or not; none of a statement that is left alone. */
  public static List<ListedForm> all(Reading reading, PlanInputs inputs) {
    if (!(reading instanceof Optimizable statement)) {
      return List.of();
    }
    return statement.all(inputs).stream()
        .flatMap(recipe -> statement.standalone(recipe, inputs.parameters()).stream())
        .map(ListedForm::of)
        .distinct()
        .toList();
  }

  public List<String> values() {
    return List.of(rules, settings, sql, parameters);
  }

  /** All that a recipe tells the server, as {@code name=value, name=value}. */
  public static String settings(Recipe recipe) {
    StringJoiner pairs = new StringJoiner(", ");
    recipe.serverSettings().forEach((name, value) -> pairs.add(name + "=" + value));
    return pairs.toString();
  }

  private static ListedForm of(Form form) {
    return new ListedForm(
        String.join(",", form.recipe().rules()),
        settings(form.recipe()),
        form.sql().text(),
        form.sql().parameterOrder().stream()
            .map(index -> Integer.toString(index + 1))
            .collect(Collectors.joining(",")));
  }
}
