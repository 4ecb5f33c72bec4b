package io.dpsub.cli.advise.index;

import io.dpsub.workbench.trial.PlanExpression;
import io.dpsub.workbench.trial.TableScan;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a conjunct lets an index on one table do.
 *
 * @param key as an index is defined on it
 */
record KeyUse(Use use, String key, PlanExpression condition) {
  /** How the key is searched. */
  enum Use {
    EQUAL,
    /** For any of a list of values. */
    LISTED,
    /** A boolean, or IS NULL. */
    FLAG,
    RANGE,
    JOIN,
    GIN
  }

  private static final Set<String> GIN_OPERATORS =
      Set.of("@>", "<@", "&&", "?", "?|", "?&", "@?", "@@");
  private static final Set<String> MATCHES = Set.of("~~", "~~*", "~", "~*");

  static Optional<KeyUse> of(PlanExpression condition, TableScan scan) {
    PlanExpression.Operation operation = condition.operation().orElse(null);
    if (operation == null) {
      List<PlanExpression> negated = condition.split("NOT");
      return key(negated.get(negated.size() - 1).bare(), scan)
          .filter(key -> !key.startsWith("("))
          .map(key -> new KeyUse(Use.FLAG, key, condition));
    }
    boolean straight = operation.left().readsOnly(scan.aliases());
    PlanExpression other = straight ? operation.right() : operation.left();
    String key = key(straight ? operation.left() : operation.right(), scan).orElse(null);
    if (key == null || !Collections.disjoint(other.aliases(), scan.aliases())) {
      return Optional.empty();
    }
    String operator = operation.operator();
    String value = other.unqualified();
    boolean joins = !other.aliases().isEmpty();
    if (operator.equals("=") && !value.startsWith("ALL ")) {
      return Optional.of(
          new KeyUse(
              joins ? Use.JOIN : value.startsWith("ANY ") ? Use.LISTED : Use.EQUAL,
              key,
              condition));
    }
    if (operator.equals("IS") || operator.matches("[<>]=?")) {
      return operator.equals("IS") && value.matches("(NOT|DISTINCT) .*")
          ? Optional.empty()
          : Optional.of(new KeyUse(operator.equals("IS") ? Use.FLAG : Use.RANGE, key, condition));
    }
    if (straight && operator.equals("~~") && value.matches("(?s)'[^%_'].*")) {
      boolean padded =
          scan.table().column(key).filter(column -> column.type().equals("character")).isPresent();
      return Optional.of(
          new KeyUse(
              Use.RANGE, key + (padded ? " bpchar_pattern_ops" : " text_pattern_ops"), condition));
    }
    String trigrams = scan.table().trigrams();
    if (straight && MATCHES.contains(operator) && trigrams != null) {
      return Optional.of(new KeyUse(Use.GIN, key + " " + trigrams + ".gin_trgm_ops", condition));
    }
    return GIN_OPERATORS.contains(operator)
        ? Optional.of(new KeyUse(Use.GIN, key, condition))
        : Optional.empty();
  }

  /** Nothing unless it needs only the scanned row. */
  static Optional<String> key(PlanExpression expression, TableScan scan) {
    String text = expression.unqualified();
    if (!expression.readsOnly(scan.aliases()) || text.matches("(?s)(ANY|ALL) .*")) {
      return Optional.empty();
    }
    // The server compares varchar as text, and an index on the column itself serves that.
    String uncast = text.replaceFirst("(?s)^\\((.*)\\)::(text|bpchar)$", "$1");
    boolean plain =
        scan.table()
            .column(uncast)
            .filter(column -> uncast.equals(text) || column.type().equals("character varying"))
            .isPresent();
    return Optional.of(plain ? uncast : "(" + text + ")");
  }
}
