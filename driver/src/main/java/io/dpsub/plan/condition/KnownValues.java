package io.dpsub.plan.condition;

import io.dpsub.plan.Operand;
import java.lang.reflect.Array;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The values of a statement's literals and parameters, in text form. */
public final class KnownValues {
  private final List<@Nullable Object> parameters;

  public KnownValues(List<@Nullable Object> parameters) {
    this.parameters = parameters;
  }

  /** Whether the operand has one value during a run of its block, known or not. */
  public static boolean isConstant(Operand operand) {
    return Conditions.relations(operand) == 0;
  }

  /** The operand's value, or null if it is NULL or not known. */
  public @Nullable String text(Operand operand) {
    return operand instanceof Operand.Literal literal ? literal.text() : textOf(bound(operand));
  }

  /** Whether the operand is a literal, or a parameter that has been set. */
  boolean isGiven(Operand operand) {
    return operand instanceof Operand.Literal
        || (operand instanceof Operand.Parameter parameter
            && parameter.index() < parameters.size());
  }

  boolean isNull(Operand operand) {
    return operand instanceof Operand.Literal literal
        ? literal.text() == null
        : isGiven(operand) && bound(operand) == null;
  }

  /** The operand's value if it is a known number, or else the fallback. */
  public double number(@Nullable Operand operand, double fallback) {
    String text = operand == null ? null : text(operand);
    double number = text == null ? Double.NaN : ValueType.NUMBER.position(text);
    return Double.isFinite(number) ? number : fallback;
  }

  /** The values of an IN list, with a bound array spelled out. An unknown value is null. */
  public List<@Nullable String> elements(List<Operand> operands) {
    List<@Nullable String> elements = new ArrayList<>();
    Object only = operands.size() == 1 ? bound(operands.get(0)) : null;
    String text = textOf(only);
    if (only != null && only.getClass().isArray() && !(only instanceof byte[])) {
      for (int i = 0; i < Array.getLength(only); i++) {
        elements.add(textOf(Array.get(only, i)));
      }
    } else if (text != null && text.startsWith("{") && text.endsWith("}")) {
      for (String element : text.substring(1, text.length() - 1).split(",", -1)) {
        elements.add(element.replace("\"", ""));
      }
    } else {
      operands.forEach(operand -> elements.add(text(operand)));
    }
    return elements;
  }

  private @Nullable Object bound(Operand operand) {
    return operand instanceof Operand.Parameter parameter && parameter.index() < parameters.size()
        ? parameters.get(parameter.index())
        : null;
  }

  /** Only types whose text is their value: the toString of a caller's own class may do anything. */
  private static @Nullable String textOf(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    boolean plain =
        value instanceof String
            || value instanceof Number
            || value instanceof Boolean
            || value instanceof Character
            || value instanceof Temporal
            || value instanceof Date
            || value instanceof UUID
            || value.getClass().getName().startsWith("org.postgresql.");
    return plain ? value.toString() : null;
  }
}
