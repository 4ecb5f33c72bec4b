package io.dpsub.it.pin;

import io.dpsub.config.PinMethod;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.RowCheck;
import io.dpsub.optimizer.Traits;
import io.dpsub.pin.Attempt;
import io.dpsub.pin.BoundValues;
import io.dpsub.pin.Guard;
import io.dpsub.pin.Pin;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.StatementText;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A form written by hand, which runs with nested loops off. */
record TestForm(
    String sql, String precondition, boolean canRaise, @Nullable RowCheck check, boolean writes) {

  static TestForm of(String sql) {
    return new TestForm(sql, "", false, null, !sql.startsWith("SELECT"));
  }

  TestForm requiring(String expression) {
    return new TestForm(sql, expression, canRaise, check, writes);
  }

  TestForm raising() {
    return new TestForm(sql, precondition, true, check, writes);
  }

  TestForm checking(RowCheck rows) {
    return new TestForm(sql, precondition, canRaise, rows, writes);
  }

  /** Each question mark takes the next parameter. */
  RewrittenSql text() {
    int markers = (int) sql.chars().filter(c -> c == '?').count();
    return new RewrittenSql(sql, IntStream.range(0, markers).boxed().toList());
  }

  Pin pin() {
    Recipe recipe = Recipe.NATIVE.with(Setting.NO_JIT, Setting.NO_NESTED_LOOPS);
    return Pin.of(
        PinMethod.SETTINGS,
        new Form(recipe, text(), text(), null, precondition, canRaise, check, false));
  }

  Attempt attempt(int deadlineMillis, Object... values) {
    return attempt(new Guard(deadlineMillis, 0, 0, 0), true, values);
  }

  Attempt attempt(Guard guard, boolean harmlessCancel, Object... values) {
    Traits traits = new Traits(writes, harmlessCancel, true, false, false, null);
    return new Attempt(
        pin(),
        text(),
        StatementText.of(sql, true, true),
        traits,
        BoundValues.of(List.of(values)),
        guard,
        false);
  }

  Attempt attempt() {
    return attempt(0);
  }
}
