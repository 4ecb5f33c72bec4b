package io.dpsub.it;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.sql.Wrapper;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** Who may know of whom. It lives here because only this module sees all the others. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(
              location ->
                  !location.contains("/io/dpsub/shaded/") && !location.contains("/io/dpsub/it/"))
          .importPackages("io.dpsub");

  /** Layers with a bar between them may use each other: the catalog is read with the lexer. */
  private static final List<String> LAYERS =
      List.of(
          "stats|sql.text",
          "plan",
          "sql.syntax",
          "sql.bind",
          "sql.facts",
          "sql.joins",
          "rewrite",
          "config",
          "monitor",
          "optimizer",
          "reread",
          "pin",
          "evaluate",
          "advisor",
          "jdbc",
          "workbench",
          "cli");

  @Test
  void planningIsPure() {
    noClasses()
        .that()
        .resideInAPackage("io.dpsub.plan..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.sql..",
            "javax.sql..",
            "org.postgresql..",
            "io.dpsub.sql..",
            "io.dpsub.pin..",
            "io.dpsub.advisor..",
            "io.dpsub.jdbc..")
        .check(PRODUCT);
  }

  @Test
  void textIsReadAndRewrittenWithoutAConnection() {
    noClasses()
        .that()
        .resideInAnyPackage("io.dpsub.sql..", "io.dpsub.rewrite..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.sql..", "org.postgresql..")
        .check(PRODUCT);
  }

  /** Loading Calcite takes long, so nothing on a caller's path may lead to it. */
  @Test
  void onlyMeasuringAndLearningReachCalcite() {
    noClasses()
        .that()
        .haveNameNotMatching(".*CalciteReading.*")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..org.apache.calcite..")
        .check(PRODUCT);
    noClasses()
        .that()
        .resideInAnyPackage("io.dpsub.pin..", "io.dpsub.jdbc..")
        .or()
        .haveNameMatching(".*Rescue.*")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.dpsub.reread..")
        .check(PRODUCT);
  }

  @Test
  void onlyTheCommandKnowsTheCommandLine() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.dpsub.cli..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.dpsub.cli..", "picocli..")
        .check(PRODUCT);
  }

  @Test
  void theCommandKnowsNothingOfTheWrappers() {
    noClasses()
        .that()
        .resideInAPackage("io.dpsub.cli..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("io.dpsub.jdbc..")
                .and(assignableTo(Wrapper.class))
                .and(not(assignableTo(DataSource.class))))
        .check(PRODUCT);
  }

  /** It neither lexes, parses, binds, plans nor reads the catalog or a store's format by itself. */
  @Test
  void theCommandReachesTheDriverThroughTheWorkbench() {
    String options = "Mode|Option|Options|SampleBudget";
    String values = "Names|RelationName|RewrittenSql|Comparison|ProjectionDefinition";
    noClasses()
        .that()
        .resideInAPackage("io.dpsub.cli..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("io.dpsub..")
                .and(not(resideInAnyPackage("io.dpsub.cli..", "io.dpsub.workbench..")))
                .and(not(nameMatching(".*\\.(" + String.join("|", options, values) + ")(\\$.*)?"))))
        .check(PRODUCT);
  }

  @Test
  void eachLayerUsesOnlyThoseBeforeIt() {
    for (int i = 1; i < LAYERS.size(); i++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(LAYERS.subList(0, i)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(LAYERS.subList(i, i + 1)))
          .check(PRODUCT);
    }
  }

  private static String[] packages(List<String> layers) {
    return layers.stream()
        .flatMap(layer -> Stream.of(layer.split("\\|")))
        .map(name -> "io.dpsub." + name + "..")
        .toArray(String[]::new);
  }

  @Test
  void everyClassIsInALayer() {
    classes().should().resideInAnyPackage(packages(LAYERS)).check(PRODUCT);
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(
            PRODUCT.stream()
                .filter(JavaClass::isTopLevelClass)
                .map(JavaClass::getSimpleName)
                .filter(name -> !name.equals("package-info")))
        .doesNotHaveDuplicates();
  }

  @Test
  void classesAreNamedForWhatTheyAre() {
    noClasses().should().haveNameMatching(".*(Utils?|Helper|Manager)").check(PRODUCT);
  }
}
