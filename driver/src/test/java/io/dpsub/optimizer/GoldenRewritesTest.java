package io.dpsub.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.rewrite.rules.Rules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the cases in {@code rewrites/}. Each is a title with any orders after {@code |}, the SQL, a
 * line of dashes and the outcome. {@code -Ddpsub.golden.update=true} writes today's outcomes back.
 */
class GoldenRewritesTest {
  private static final Path FOLDER = Path.of("src/test/resources/rewrites");
  private static final String DASHES = "\n----\n";

  private record Case(String title, String sql, String expected) {
    static Case parse(String text) {
      String[] halves = text.strip().split(DASHES);
      String[] question = halves[0].split("\n", 2);
      return new Case(question[0], question[1], halves.length > 1 ? halves[1] : "");
    }

    /** A file under {@code rules/} is named after its rule. A title may ask for refusals alone. */
    String outcome(Path file) {
      String[] parts = title.split(" \\| ");
      String name = file.getFileName().toString().replace(".txt", "");
      if (file.getParent().endsWith("rules")) {
        return parts.length > 1 ? Outcomes.refusals(sql, name) : Outcomes.ruled(sql, name);
      }
      if (name.equals("normal-form")) {
        return Outcomes.resolved(sql);
      }
      return name.equals("cuts")
          ? Outcomes.cut(sql, parts.length > 1 ? Integer.parseInt(parts[1]) : 0)
          : Outcomes.ordered(sql, Arrays.copyOfRange(parts, 1, parts.length));
    }
  }

  @Test
  void everyRuleHasGoldenCases() {
    assertThat(Rules.names())
        .allSatisfy(rule -> assertThat(FOLDER.resolve("rules/" + rule + ".txt")).exists());
  }

  @TestFactory
  List<DynamicTest> goldenFiles() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    try (Stream<Path> files = Files.walk(FOLDER)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        List<Case> cases =
            Stream.of(Files.readString(file).split("\n\n")).map(Case::parse).toList();
        if (Boolean.getBoolean("dpsub.golden.update")) {
          Files.writeString(
              file,
              cases.stream()
                  .map(one -> one.title() + "\n" + one.sql() + DASHES + one.outcome(file) + "\n")
                  .collect(Collectors.joining("\n")));
        }
        cases.forEach(
            one ->
                tests.add(
                    DynamicTest.dynamicTest(
                        one.title(),
                        () -> assertThat(one.outcome(file)).isEqualTo(one.expected()))));
      }
    }
    return tests;
  }
}
