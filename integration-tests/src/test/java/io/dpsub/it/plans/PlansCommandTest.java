package io.dpsub.it.plans;

import static io.dpsub.it.plans.Format1Files.CAPPED;
import static io.dpsub.it.plans.Format1Files.PINNED;
import static io.dpsub.it.plans.Format1Files.PINNED_NATIVE;
import static io.dpsub.it.plans.Format1Files.REJECTED;
import static io.dpsub.it.plans.Format1Files.TUNED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.dpsub.advisor.store.Barred;
import io.dpsub.advisor.store.FolderStore;
import io.dpsub.advisor.store.StatementId;
import io.dpsub.advisor.store.StoredCredit;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.TriedRecipe;
import io.dpsub.advisor.store.Use;
import io.dpsub.advisor.store.VerdictOrigin;
import io.dpsub.cli.Dpsub;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.evaluate.Standing;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.rewrite.Step;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.SessionContext;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command works on files alone, so the URL only names a folder. */
class PlansCommandTest {
  private static final String URL = "jdbc:postgresql://localhost/shop?user=clerk";
  private static final StatementId ID = new StatementId("0123456789abcdef", SessionContext.LOGIN);
  private static final Recipe INLINED =
      Recipe.NATIVE.withSteps(List.of(new Step("inline-cte", 0))).with(Setting.NO_JIT);
  private static final Recipe SLOW = Recipe.NATIVE.with(Setting.NO_NESTED_LOOPS);
  private static final Recipe WRONG = Recipe.NATIVE.withSteps(List.of(new Step("not-in", 0)));

  @TempDir Path directory;
  private FolderStore store;

  @BeforeEach
  void open() {
    store = FolderStore.of(directory, DatabaseIdentity.of(URL, new Properties()));
  }

  @Test
  void namesRulesAndSettingsAndWhetherTheAnswerWasCompared() throws IOException {
    storeWinner();
    assertThat(plans())
        .containsPattern(
            "01234567 +- +- +plain-serial +"
                + INLINED.name()
                + " +learned +>2.+ 20.0x +not compared +t");
    assertThat(plans("show", "0123"))
        .contains("plain-serial use, learned")
        .containsPattern("Answer +not compared")
        .containsPattern("Rules +inline-cte: each reader of a CTE")
        .containsPattern("Joins +the server's own order\\sSettings +jit=off")
        .containsPattern("beaten +>.* enable_nestloop=off")
        .containsPattern("differed .* not-in");
  }

  @Test
  void rejectsPinsAndForgets() throws IOException {
    storeWinner();
    assertThat(plans("reject", "0123")).containsPattern(INLINED.name() + " +rejected");
    StoredStatement rejected = store.read(ID).orElseThrow();
    assertThat(rejected.hasWinner()).isFalse();

    assertThat(plans("pin", "0123", INLINED.name())).contains("pinned");
    StoredStatement pinned = store.read(ID).orElseThrow();
    assertThat(pinned.pinned().orElseThrow().winner()).isEqualTo(INLINED);
    assertThat(pinned.rejected()).isEmpty();
    assertThat(pinned.revision()).isNotEqualTo(rejected.revision());

    assertThat(plans("forget", "0123")).startsWith("Forgot");
    assertThat(plans()).startsWith("No plans");
    assertThat(store.folder().resolve(ID + ".json")).doesNotExist();
  }

  @Test
  void namesTheCauseOfBadInput() throws IOException {
    storeWinner();
    assertThat(run(ExitCode.BAD_INPUT, "reject", "0123", "native")).contains("cannot be rejected");
    assertThat(run(ExitCode.BAD_INPUT, "pin", "0123", "abcdef")).contains("has no plan");
    assertThat(run(ExitCode.BAD_INPUT, "pin", "0123", WRONG.name())).contains("another answer");
    assertThat(run(ExitCode.BAD_INPUT, "show", "ff")).contains("no statement has");
    assertThat(store.read(ID).orElseThrow().revision()).isZero();
  }

  @Test
  void theNativePlanCanBePinnedBeforeAnythingIsMeasured() throws IOException {
    store.update(
        ID,
        none ->
            StoredStatement.empty(ID, "select ? from t")
                .withCredits(Map.of(1L, new StoredCredit(5, 1, 5))));
    plans("pin", "0123", "native");
    assertThat(store.read(ID).orElseThrow().pinned().orElseThrow().winner())
        .isEqualTo(Recipe.NATIVE);
  }

  @Test
  void takesThePlanNamesThatFormat1Showed() throws IOException {
    Format1Files.install(store);
    assertThat(plans("pin", TUNED, "1003f2"))
        .containsPattern(
            "Joins +0=\\(0 \\(1 2\\)\\)\\sSettings +enable_mergejoin=off, enable_nestloop=off, jit=off, join_collapse_limit=1");
    assertThat(plans("pin", REJECTED, "b44f9a")).doesNotContain("rejected");
    assertThat(Format1Files.read(store, REJECTED).rejected()).isEmpty();

    Recipe winner = Format1Files.read(store, PINNED).pinned().orElseThrow().winner();
    plans("reject", PINNED, "967d08");
    StoredStatement after = Format1Files.read(store, PINNED);
    assertThat(after.hasWinner()).isFalse();
    assertThat(after.isRejected(winner.without(Setting.NO_MERGE_JOINS))).isTrue();
  }

  @Test
  void theJsonKeepsEveryMemberThatFormat1Had() throws IOException {
    Format1Files.install(store);
    for (Path file : Format1Files.files(Format1Files.folder(store))) {
      String id = file.getFileName().toString().replace(".json", "");
      JsonObject old = JsonParser.parseString(Files.readString(file)).getAsJsonObject();
      JsonObject shown = JsonParser.parseString(plans("--json", "show", id)).getAsJsonObject();
      old.remove("format");
      assertThat(shown.get("id").getAsString()).isEqualTo(id);
      assertHolds(shown.get("stored"), old);
    }
    assertThat(plans()).contains(CAPPED, PINNED_NATIVE);
  }

  @Test
  void mentionsAFileThatItCannotRead() throws IOException {
    storeWinner();
    Files.writeString(store.folder().resolve("ff.json"), "{\"format\": 4}");
    assertThat(plans()).contains("ff.json: damaged, or of a newer version", "01234567");
    assertThat(run(ExitCode.BAD_INPUT, "show", "ff")).contains("ff.json: damaged");

    Path file = store.folder().resolve(ID + ".json");
    Files.writeString(file, Files.readString(file).replace("OVERRAN", "overran"));
    assertThat(plans("show", "0123")).contains("damaged entries in the file of " + ID + ": 1");
  }

  private static void assertHolds(JsonElement shown, JsonElement old) {
    if (old.isJsonObject()) {
      old.getAsJsonObject()
          .entrySet()
          .forEach(
              member ->
                  assertHolds(shown.getAsJsonObject().get(member.getKey()), member.getValue()));
    } else if (old.isJsonArray()) {
      for (int i = 0; i < old.getAsJsonArray().size(); i++) {
        assertHolds(shown.getAsJsonArray().get(i), old.getAsJsonArray().get(i));
      }
    } else {
      assertThat(shown).isEqualTo(old);
    }
  }

  private void storeWinner() throws IOException {
    StoredVerdict verdict =
        StoredVerdict.of(
            new Use(42, false, true),
            VerdictOrigin.LEARNED,
            new Standing(INLINED, 100_000_000, 2_000_000_000, false, false),
            0,
            10,
            "",
            List.of(
                TriedRecipe.overran(SLOW, 100_000_000),
                new TriedRecipe(WRONG, TriedRecipe.Ending.DIFFERED, 0)));
    store.update(
        ID,
        none ->
            StoredStatement.empty(ID, "select ? from t")
                .with(List.of(verdict))
                .barring(new Barred(Set.of("not-in"), null)));
  }

  private String plans(String... words) {
    return run(ExitCode.OK, words);
  }

  private String run(int exitCode, String... words) {
    List<String> args =
        new ArrayList<>(List.of("plans", "--url", URL, "--state-dir", directory.toString()));
    args.addAll(List.of(words));
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    assertThat(Dpsub.run(out, out, args.toArray(String[]::new))).as("%s", text).isEqualTo(exitCode);
    return text.toString();
  }
}
