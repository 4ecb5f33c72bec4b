package io.dpsub.advisor.store;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.dpsub.evaluate.Findings;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.rewrite.Step;
import io.dpsub.sql.text.Reason;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Writes today's format, and reads the earlier ones too. Settings are stored as entries of the
 * fixed list, never as a name and a value.
 */
final class PlanFormat {
  static final int NUMBER = 3;

  /** It numbered its steps, had one credit, and took an empty answer for an equal one. */
  static final int PREVIOUS = 2;

  /** In bytes, for one statement. */
  static final int LARGEST = 2 << 20;

  private PlanFormat() {}

  static PlanFile read(JsonObject file) {
    int format = file.get("format").getAsInt();
    if (format == Format1.NUMBER) {
      return PlanFile.of(Format1.read(file));
    }
    List<StoredVerdict> verdicts = PlanJson.intact(file, "verdicts", each -> verdict(each, format));
    StoredStatement statement =
        new StoredStatement(
            PlanJson.id(file),
            file.get("shape").getAsString(),
            file.get("revision").getAsInt(),
            format == PREVIOUS ? oneCredit(file) : credits(file),
            verdicts,
            PlanJson.intact(file, "rejected", PlanFormat::recipe),
            Barred.NONE,
            NotesJson.read(file));
    Barred barred =
        format == PREVIOUS ? differed(verdicts) : barred(file.getAsJsonObject("barred"));
    return new PlanFile(statement.barring(barred), file.has("forgotten"));
  }

  private static Map<Long, StoredCredit> oneCredit(JsonObject file) {
    return Map.of(
        StoredCredit.ANY_CLASS,
        new StoredCredit(
            PlanJson.signedAmount(file, "creditNanos"), PlanJson.amount(file, "runs"), 0));
  }

  private static Map<Long, StoredCredit> credits(JsonObject file) {
    Map<Long, StoredCredit> credits = new LinkedHashMap<>();
    PlanJson.intact(
            file,
            "credits",
            credit ->
                Map.entry(
                    credit.get("sizeClass").getAsLong(),
                    new StoredCredit(
                        PlanJson.signedAmount(credit, "nanos"),
                        PlanJson.amount(credit, "runs"),
                        PlanJson.amount(credit, "dearestNanos"))))
        .forEach(entry -> credits.put(entry.getKey(), entry.getValue()));
    return credits;
  }

  private static Barred differed(List<StoredVerdict> verdicts) {
    return verdicts.stream()
        .flatMap(verdict -> verdict.tried().stream())
        .filter(tried -> tried.ending() == TriedRecipe.Ending.DIFFERED)
        .map(tried -> Barred.after(new Findings.Difference(tried.recipe(), "", true)))
        .reduce(Barred.NONE, Barred::and);
  }

  private static Barred barred(JsonObject barred) {
    Set<String> rules = new HashSet<>();
    barred.getAsJsonArray("rules").forEach(rule -> rules.add(rule.getAsString()));
    return new Barred(
        rules, barred.has("all") ? Reason.valueOf(barred.get("all").getAsString()) : null);
  }

  static int damagedEntries(JsonObject file) {
    if (file.get("format").getAsInt() == Format1.NUMBER) {
      return 0;
    }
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
    file.add("credits", PlanJson.array(statement.credits().entrySet(), PlanFormat::json));
    file.add("verdicts", PlanJson.array(statement.verdicts(), PlanFormat::json));
    file.add("rejected", PlanJson.array(statement.rejected(), PlanFormat::json));
    file.add("barred", json(statement.barred()));
    NotesJson.write(statement.notes(), file);
    if (content.forgotten()) {
      file.addProperty("forgotten", true);
    }
    return file;
  }

  private static StoredVerdict verdict(JsonObject verdict, int format) {
    Recipe winner = recipe(verdict.getAsJsonObject("winner"));
    boolean old = format == PREVIOUS;
    JsonObject use = verdict.getAsJsonObject("use");
    return new StoredVerdict(
        new Use(
            use.get("sizeClass").getAsLong(),
            use.get("prepared").getAsBoolean(),
            use.get("serial").getAsBoolean()),
        VerdictOrigin.valueOf(verdict.get("origin").getAsString()),
        winner,
        PlanJson.amount(verdict, "winnerNanos"),
        PlanJson.amount(verdict, "nativeNanos"),
        PlanJson.amount(verdict, "slowestNativeNanos"),
        verdict.get("nativeFinished").getAsBoolean(),
        old ? winner.isNative() : verdict.get("compared").getAsBoolean(),
        Math.max(StoredVerdict.UNKNOWN_SIZE, verdict.get("rows").getAsLong()),
        old ? "" : verdict.get("formShape").getAsString(),
        PlanJson.intact(verdict, "tried", PlanFormat::tried),
        old
            ? (verdict.get("imported").getAsBoolean() ? Format1.NUMBER : PREVIOUS)
            : verdict.get("measuredIn").getAsInt());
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
      String rule = step.get("rule").getAsString();
      steps.add(
          step.has("place")
              ? new Step(rule, step.get("place").getAsString())
              : new Step(
                  rule,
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
    json.addProperty("formShape", verdict.formShape());
    json.add("tried", PlanJson.array(verdict.tried(), PlanFormat::json));
    json.addProperty("measuredIn", verdict.measuredIn());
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
    json.add("steps", PlanJson.array(recipe.steps(), PlanFormat::json));
    json.addProperty("orders", PlanJson.text(recipe.orders()));
    json.add(
        "settings",
        PlanJson.array(recipe.settings(), setting -> new JsonPrimitive(setting.name())));
    return json;
  }

  private static JsonElement json(Step step) {
    JsonObject json = new JsonObject();
    json.addProperty("rule", step.rule());
    json.addProperty("place", step.place());
    return json;
  }

  private static JsonElement json(Map.Entry<Long, StoredCredit> credit) {
    JsonObject json = new JsonObject();
    json.addProperty("sizeClass", credit.getKey());
    json.addProperty("nanos", credit.getValue().nanos());
    json.addProperty("runs", credit.getValue().runs());
    json.addProperty("dearestNanos", credit.getValue().dearestNanos());
    return json;
  }

  private static JsonElement json(Barred barred) {
    JsonObject json = new JsonObject();
    json.add("rules", PlanJson.array(barred.rules(), JsonPrimitive::new));
    Optional.ofNullable(barred.all()).ifPresent(why -> json.addProperty("all", why.name()));
    return json;
  }
}
