package io.dpsub.jdbc.session;

import io.dpsub.jdbc.session.SessionChange.Assignment;
import io.dpsub.jdbc.session.SessionChange.ConfigCall;
import io.dpsub.jdbc.session.SessionChange.Event;
import io.dpsub.jdbc.session.SettingValue.Special;
import io.dpsub.sql.text.Names;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a text or a JDBC call may do to its session, in order. In doubt a value is unknown. */
public final class SessionEffect {
  public static final SessionEffect NONE = new SessionEffect(List.of());

  /** The end of a transaction, or a return to a savepoint. */
  public static final SessionEffect TRANSACTION_END = of(List.of(Event.TRANSACTION_END));

  /** More changes than this are not followed one by one. */
  static final int MOST_CHANGES = 128;

  private static final SessionEffect ANYTHING =
      new SessionEffect(
          List.of(Event.UNKNOWN, Event.UNNAMED_SETTING, Event.DDL, Event.STRONG_LOCK));

  private final List<SessionChange> changes;

  private SessionEffect(List<SessionChange> changes) {
    this.changes = changes;
  }

  static SessionEffect of(List<SessionChange> changes) {
    if (changes.size() > MOST_CHANGES) {
      return ANYTHING;
    }
    return changes.isEmpty() ? NONE : new SessionEffect(List.copyOf(changes));
  }

  /** What {@code Connection.setSchema} does. */
  public static SessionEffect ofSchema(@Nullable String schema) {
    SettingValue path =
        schema == null ? Special.DEFAULT : new SettingValue.Text(Names.quote(schema));
    return of(List.of(new Assignment("search_path", path, false)));
  }

  List<SessionChange> changes() {
    return changes;
  }

  public boolean isNone() {
    return changes.isEmpty();
  }

  /** Whether a measurement could hold it up. */
  public boolean mayWaitForReaders() {
    return !isNone() && changes.contains(Event.STRONG_LOCK);
  }

  /** Whether the statement's parameters say what it sets. */
  public boolean needsValues() {
    return !isNone() && changes.stream().anyMatch(ConfigCall.class::isInstance);
  }

  /** The effect with these parameters, in the order of the markers. */
  public SessionEffect with(List<@Nullable Object> values) {
    return of(
        changes.stream()
            .map(change -> change instanceof ConfigCall call ? resolve(call, values) : change)
            .toList());
  }

  /** The effect of both in a batch, which may be empty, cleared or run in part. */
  public SessionEffect and(SessionEffect next) {
    if (isNone() && next.isNone()) {
      return NONE;
    }
    return of(
        Stream.concat(with(List.of()).changes.stream(), next.with(List.of()).changes.stream())
            .<SessionChange>mapMulti(SessionEffect::doubt)
            .distinct()
            .toList());
  }

  /** The effect if it is not known how much of it took place. */
  SessionEffect inDoubt() {
    return and(NONE);
  }

  private static void doubt(SessionChange change, Consumer<SessionChange> result) {
    if (change instanceof Assignment assignment) {
      result.accept(new Assignment(assignment.name(), Special.UNKNOWN, assignment.local()));
    } else {
      result.accept(change == Event.RESET_ALL ? Event.UNKNOWN : change);
    }
  }

  static SessionChange resolve(ConfigCall call, List<@Nullable Object> values) {
    if (!(resolve(call.name(), values) instanceof SettingValue.Text name)) {
      return Event.UNNAMED_SETTING;
    }
    String local =
        resolve(call.local(), values) instanceof SettingValue.Text flag
            ? flag.text().toLowerCase(Locale.ROOT)
            : "";
    boolean isLocal = local.equals("true") || local.equals("t");
    boolean certain = isLocal || local.equals("false") || local.equals("f");
    return new Assignment(
        name.text().toLowerCase(Locale.ROOT),
        certain ? resolve(call.value(), values) : Special.UNKNOWN,
        isLocal);
  }

  private static SettingValue resolve(SettingValue argument, List<@Nullable Object> values) {
    if (!(argument instanceof SettingValue.Parameter parameter)) {
      return argument;
    }
    Object value = parameter.index() < values.size() ? values.get(parameter.index()) : null;
    // These are the classes that Java prints as the server does.
    boolean printable =
        value instanceof String
            || value instanceof Boolean
            || value instanceof Integer
            || value instanceof Long
            || value instanceof UUID;
    return printable ? new SettingValue.Text(String.valueOf(value)) : Special.UNKNOWN;
  }
}
