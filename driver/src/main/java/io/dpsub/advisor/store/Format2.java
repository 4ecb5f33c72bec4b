package io.dpsub.advisor.store;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.rewrite.Step;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Today's file. Settings are stored as entries of the fixed list, never as a name and a value. */
final class Format2 {
  static final int NUMBER = 2;

  /** In bytes, for one statement. */
  static final int LARGEST = 2 << 20;

  private Format2() {}

  static PlanFile read(JsonObject file) {
    StoredStatement statement =
        new StoredStatement(
            PlanJson.id(file),
            file.get("shape").getAsString(),
            file.get("revision").getAsInt(),
            PlanJson.signedAmount(file, "creditNanos"),
            PlanJson.amount(file, "runs"),
            PlanJson.intact(file, "verdicts", Format2::verdict),
            PlanJson.intact(file, "rejected", Format2::recipe),
            NotesJson.read(file));
    Set<String> taken = new TreeSet<>();
    file.getAsJsonArray("takenFromFormat1").forEach(entry -> taken.add(entry.getAsString()));
    return new PlanFile(statement, taken, file.has("forgotten"));
  }

  static int damagedEntries(JsonObject file) {
    StoredStatement read = read(file).statement();
    int entries = file.getAsJsonArray("verdicts").size() + file.getAsJsonArray("rejected").size();
    for (int tried : PlanJson.intact(file, "verdicts", v -> v.getAsJsonArray("tried").size())) {
      entries += tried;
    }
    return entries
        - read.rejected().size()
        - read.verdicts().stream().mapToInt(v -> 1 + v.tried().size()).sum();
  }

  /** Past the limit it leaves out what was tried. Nothing if that is not enough. */
  static Optional<String> writeWithinLimit(PlanFile content) {
    return Stream.of(content, content.withoutTried())
        .map(each -> PlanJson.print(json(each)))
        .filter(text -> text.getBytes(StandardCharsets.UTF_8).length <= LARGEST)
        .findFirst();
  }

  static JsonObject json(PlanFile content) {
    StoredStatement statement = content.statement();
    JsonObject session = new JsonObject();
    session.addProperty("searchPath", statement.id().session().searchPath());
    session.addProperty("role", statement.id().session().role());
    JsonObject id = new JsonObject();
    id.addProperty("digest", statement.id().digest());
    id.add("session", session);
    JsonObject file = new JsonObject();
    file.addProperty("format", NUMBER);
    file.add("id", id);
    file.addProperty("shape", statement.shape());
    file.addProperty("revision", statement.revision());
    file.addProperty("creditNanos", statement.creditNanos());
    file.addProperty("runs", statement.runs());
    file.add("verdicts", PlanJson.array(statement.verdicts(), Format2::json));
    file.add("rejected", PlanJson.array(statement.rejected(), Format2::json));
    file.add(
        "takenFromFormat1", PlanJson.array(new TreeSet<>(content.taken()), JsonPrimitive::new));
    NotesJson.write(statement.notes(), file);
    if (content.forgotten()) {
      file.addProperty("forgotten", true);
    }
    return file;
  }

  private static StoredVerdict verdict(JsonObject verdict) {
    JsonObject use = verdict.getAsJsonObject("use");
    return new StoredVerdict(
        new Use(
            use.get("sizeClass").getAsLong(),
            use.get("prepared").getAsBoolean(),
            use.get("serial").getAsBoolean()),
        VerdictOrigin.valueOf(verdict.get("origin").getAsString()),
        recipe(verdict.getAsJsonObject("winner")),
        PlanJson.amount(verdict, "winnerNanos"),
        PlanJson.amount(verdict, "nativeNanos"),
        PlanJson.amount(verdict, "slowestNativeNanos"),
        verdict.get("nativeFinished").getAsBoolean(),
        verdict.get("compared").getAsBoolean(),
        Math.max(StoredVerdict.UNKNOWN_SIZE, verdict.get("rows").getAsLong()),
        Math.max(StoredVerdict.UNKNOWN_SIZE, verdict.get("bytes").getAsLong()),
        PlanJson.intact(verdict, "tried", Format2::tried),
        verdict.get("imported").getAsBoolean());
  }

  private static TriedRecipe tried(JsonObject tried) {
    return new TriedRecipe(
        recipe(tried.getAsJsonObject("recipe")),
        TriedRecipe.Ending.valueOf(tried.get("ending").getAsString()),
        PlanJson.amount(tried, "nanos"));
  }

  /** All or nothing: what is left of a recipe was never measured. */
  private static Recipe recipe(JsonObject recipe) {
    List<Step> steps = new ArrayList<>();
    for (JsonElement element : recipe.getAsJsonArray("steps")) {
      JsonObject step = element.getAsJsonObject();
      steps.add(
          new Step(
              step.get("rule").getAsString(),
              Math.max(0, step.get("site").getAsInt()),
              step.has("shape") ? step.get("shape").getAsString() : ""));
    }
    Set<Setting> settings = new HashSet<>();
    recipe
        .getAsJsonArray("settings")
        .forEach(name -> settings.add(Setting.valueOf(name.getAsString())));
    return new Recipe(steps, PlanJson.orders(recipe.get("orders").getAsString()), settings);
  }

  private static JsonElement json(StoredVerdict verdict) {
    JsonObject use = new JsonObject();
    use.addProperty("sizeClass", verdict.use().sizeClass());
    use.addProperty("prepared", verdict.use().prepared());
    use.addProperty("serial", verdict.use().serial());
    JsonObject json = new JsonObject();
    json.add("use", use);
    json.addProperty("origin", verdict.origin().name());
    json.add("winner", json(verdict.winner()));
    json.addProperty("winnerNanos", verdict.winnerNanos());
    json.addProperty("nativeNanos", verdict.nativeNanos());
    json.addProperty("slowestNativeNanos", verdict.slowestNativeNanos());
    json.addProperty("nativeFinished", verdict.nativeFinished());
    json.addProperty("compared", verdict.compared());
    json.addProperty("rows", verdict.rows());
    json.addProperty("bytes", verdict.bytes());
    json.add("tried", PlanJson.array(verdict.tried(), Format2::json));
    json.addProperty("imported", verdict.imported());
    return json;
  }

  private static JsonElement json(TriedRecipe tried) {
    JsonObject json = new JsonObject();
    json.add("recipe", json(tried.recipe()));
    json.addProperty("ending", tried.ending().name());
    json.addProperty("nanos", tried.nanos());
    return json;
  }

  private static JsonElement json(Recipe recipe) {
    JsonObject json = new JsonObject();
    json.add("steps", PlanJson.array(recipe.steps(), Format2::json));
    json.addProperty("orders", PlanJson.text(recipe.orders()));
    json.add(
        "settings",
        PlanJson.array(recipe.settings(), setting -> new JsonPrimitive(setting.name())));
    return json;
  }

  private static JsonElement json(Step step) {
    JsonObject json = new JsonObject();
    json.addProperty("rule", step.rule());
    json.addProperty("site", step.site());
    if (!step.shape().isEmpty()) {
      json.addProperty("shape", step.shape());
    }
    return json;
  }
}
