package io.dpsub.advisor.store;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import io.dpsub.rewrite.Recipe;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The file that moves plans between stores, and what it does to the store that takes it in. */
public final class PlanExport {
  private static final Pattern DIGEST = Pattern.compile("[0-9a-f]{8,64}");
  private static final Pattern POSITION = Pattern.compile("line \\d+ column \\d+");

  private PlanExport() {}

  public static String write(List<StoredStatement> statements) {
    JsonObject file = new JsonObject();
    file.addProperty("format", PlanFormat.NUMBER);
    file.add("statements", PlanJson.array(statements, each -> PlanFormat.json(PlanFile.of(each))));
    return PlanJson.print(file);
  }

  /**
   * All or nothing, since a pin that is dropped in silence would be missed too late.
   *
   * @throws IllegalArgumentException that says what is wrong
   */
  public static List<StoredStatement> read(String text) {
    List<StoredStatement> statements = new ArrayList<>();
    for (JsonElement element : elements(text)) {
      String which = "statement " + (statements.size() + 1);
      StoredStatement statement;
      int damaged;
      try {
        statement = PlanFormat.read(element.getAsJsonObject()).statement();
        requireKnown(element.getAsJsonObject().get("format"));
        damaged = PlanFormat.damagedEntries(element.getAsJsonObject());
      } catch (RuntimeException e) {
        throw new IllegalArgumentException(
            which + " lacks a member, or has one of a wrong type", e);
      }
      // It becomes the name of a file.
      if (!DIGEST.matcher(statement.id().digest()).matches()) {
        throw new IllegalArgumentException(which + " has a digest that is not hexadecimal");
      } else if (damaged > 0) {
        throw new IllegalArgumentException(
            which + " (" + statement.id() + ") has a damaged verdict or plan");
      }
      statements.add(statement);
    }
    return statements;
  }

  private static Iterable<JsonElement> elements(String text) {
    JsonElement parsed;
    try {
      parsed = JsonParser.parseString(text);
    } catch (JsonParseException e) {
      Matcher position = POSITION.matcher(String.valueOf(e.getMessage()));
      throw new IllegalArgumentException(
          "it is not JSON" + (position.find() ? ", at " + position.group() : ""), e);
    }
    if (!(parsed instanceof JsonObject file)
        || !file.has("format")
        || !file.has("statements")
        || !file.get("statements").isJsonArray()) {
      throw new IllegalArgumentException("it was not written by 'dpsub plans export'");
    }
    requireKnown(file.get("format"));
    return file.getAsJsonArray("statements");
  }

  private static void requireKnown(JsonElement format) {
    if (Stream.of(PlanFormat.PREVIOUS, PlanFormat.NUMBER)
        .map(JsonPrimitive::new)
        .noneMatch(format::equals)) {
      throw new IllegalArgumentException(
          "its format is %.20s, and this version reads only %d and %d"
              .formatted(format, PlanFormat.PREVIOUS, PlanFormat.NUMBER));
    }
  }

  /** Pins and rejections are taken over. Other verdicts fill only the uses that have none. */
  public static StoredStatement merge(@Nullable StoredStatement here, StoredStatement foreign) {
    StoredStatement merged =
        here == null ? StoredStatement.empty(foreign.id(), foreign.shape()) : here;
    merged = merged.barring(foreign.barred());
    for (Recipe recipe : foreign.rejected()) {
      merged = merged.reject(recipe);
    }
    for (StoredVerdict verdict : foreign.verdicts()) {
      StoredVerdict own = merged.verdict(verdict.use()).orElse(null);
      if (merged.barred().covers(verdict.winner())) {
        continue;
      }
      if (verdict.origin() == VerdictOrigin.PINNED) {
        merged = merged.pin(own == null ? verdict.fromElsewhere() : own, verdict.winner());
      } else if (own == null && !merged.isRejected(verdict.winner())) {
        merged = merged.with(List.of(verdict.fromElsewhere()));
      }
    }
    merged = merged.noting(foreign.notes().plus(merged.notes()).with(Notes.Usage.NONE));
    boolean same =
        here != null
            && Set.copyOf(here.verdicts()).equals(Set.copyOf(merged.verdicts()))
            && here.rejected().equals(merged.rejected())
            && here.barred().equals(merged.barred());
    return same ? Objects.requireNonNull(here) : merged.revised();
  }
}
