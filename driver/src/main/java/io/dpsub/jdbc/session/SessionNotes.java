package io.dpsub.jdbc.session;

import io.dpsub.jdbc.session.SettingValue.Special;
import io.dpsub.pin.ServerSession;
import io.dpsub.pin.SessionAnswer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One state of a session: what the server last said, and what has been set since. */
final class SessionNotes {
  /** Nothing is known. */
  static final SessionNotes NONE = new SessionNotes(null, Map.of());

  private static final int MOST_CHANGES = 512;

  private final @Nullable SessionAnswer answer;
  private final Map<String, SettingValue> changes;

  SessionNotes(@Nullable SessionAnswer answer, Map<String, SettingValue> changes) {
    this.answer = answer;
    this.changes = changes;
  }

  @Nullable SessionAnswer answer() {
    return answer;
  }

  /** Every setting that may not have its default. */
  Set<String> names() {
    Set<String> names = new HashSet<>(changes.keySet());
    if (answer != null) {
      names.addAll(answer.settings().keySet());
    }
    return names;
  }

  SettingValue valueOf(String name) {
    SettingValue changed = changes.get(name);
    if (changed != null || answer == null) {
      return Objects.requireNonNullElse(changed, Special.UNKNOWN);
    }
    String value = answer.settings().get(name);
    return value == null ? Special.DEFAULT : new SettingValue.Text(value);
  }

  SessionNotes with(String name, SettingValue value) {
    if (value.equals(valueOf(name))) {
      return this;
    }
    if (changes.size() >= MOST_CHANGES) {
      return NONE;
    }
    Map<String, SettingValue> changed = new HashMap<>(changes);
    changed.put(name, value);
    return new SessionNotes(answer, changed);
  }

  SessionNotes withUnknown(Set<String> names) {
    SessionNotes notes = this;
    for (String name : names) {
      notes = notes.with(name, Special.UNKNOWN);
    }
    return notes;
  }

  /**
   * Null if something is unknown that the application's own connection depends on.
   *
   * @param customNames those without a value here are reset on a side connection
   * @param allNamed false if a setting may exist whose name we have not seen
   */
  @Nullable ServerSession session(Set<String> customNames, boolean allNamed) {
    if (answer == null) {
      return null;
    }
    Map<String, Optional<String>> settings = new HashMap<>();
    customNames.forEach(name -> settings.put(name, Optional.empty()));
    answer.settings().forEach((name, value) -> settings.put(name, Optional.of(value)));
    boolean complete = allNamed;
    for (Map.Entry<String, SettingValue> change : changes.entrySet()) {
      String name = change.getKey();
      if (change.getValue() instanceof SettingValue.Text value) {
        settings.put(name, Optional.of(value.text()));
      } else if (change.getValue() == Special.DEFAULT) {
        settings.put(name, Optional.ofNullable(answer.defaults().get(name)));
      } else if (ServerSession.dependsOn(name)) {
        return null;
      } else {
        complete = false;
      }
    }
    return ServerSession.of(answer, settings, complete);
  }
}
