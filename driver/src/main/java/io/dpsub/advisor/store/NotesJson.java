package io.dpsub.advisor.store;

import com.google.gson.JsonObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The member {@code notes}. It may be absent, and damage to it costs only the notes. */
final class NotesJson {
  private static final String MEMBER = "notes";

  private NotesJson() {}

  static Notes read(JsonObject file) {
    if (!file.has(MEMBER)) {
      return Notes.NONE;
    }
    try {
      JsonObject notes = file.getAsJsonObject(MEMBER);
      Map<String, String> joins = new HashMap<>();
      notes
          .getAsJsonObject("joins")
          .asMap()
          .forEach((name, text) -> joins.put(name, text.getAsString()));
      return new Notes(
          PlanJson.amount(notes, "slowestNanos"),
          notes.get("whyNoGain").getAsString(),
          joins,
          notes.has("calls")
              ? new Notes.Usage(
                  PlanJson.amount(notes, "calls"), Math.max(0, notes.get("totalNanos").getAsLong()))
              : Notes.Usage.NONE,
          new StatementWords(texts(notes, "tables"), texts(notes, "words")));
    } catch (RuntimeException damaged) {
      return Notes.NONE;
    }
  }

  static void write(Notes notes, JsonObject file) {
    if (notes.equals(Notes.NONE)) {
      return;
    }
    JsonObject joins = new JsonObject();
    notes.joins().forEach(joins::addProperty);
    JsonObject json = new JsonObject();
    json.addProperty("slowestNanos", notes.slowestNanos());
    json.addProperty("whyNoGain", notes.whyNoGain());
    json.add("joins", joins);
    json.addProperty("calls", notes.usage().calls());
    json.addProperty("totalNanos", notes.usage().nanos());
    json.addProperty("tables", String.join("\n", notes.words().tables()));
    json.addProperty("words", String.join("\n", notes.words().words()));
    file.add(MEMBER, json);
  }

  private static List<String> texts(JsonObject notes, String member) {
    return notes.has(member) ? notes.get(member).getAsString().lines().toList() : List.of();
  }
}
