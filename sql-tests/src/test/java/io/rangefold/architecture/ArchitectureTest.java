package io.rangefold.architecture;

import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Layout;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The boundaries between modules and packages. */
class ArchitectureTest {
  private static final String RUNTIME = "io.rangefold.runtime..";
  private static final String PLANNER = "io.rangefold.planner..";
  private static final String LOWERING = "io.rangefold.lowering..";
  private static final String ADAPTER = "io.rangefold.calcite..";
  private static final String ENGINE = "io.rangefold.engine..";
  private static final String API = "io.rangefold";
  private static final String JDBC = "io.rangefold.jdbc..";
  private static final String SHELL = "io.rangefold.shell..";

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.matches(Pattern.compile(".*(Test|IT)[.$].*")))
          .importPackages("io.rangefold")
          .that(resideInAnyPackage(RUNTIME, PLANNER, LOWERING, ADAPTER, ENGINE, API, JDBC, SHELL));

  @Test
  void runtimeKnowsOnlyArrowJacksonAndTheJdk() {
    classes()
        .that()
        .resideInAPackage(RUNTIME)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            RUNTIME,
            "java..",
            "com.fasterxml.jackson.core..",
            "org.apache.arrow..",
            "org.jspecify..")
        .check(PRODUCT);
    forbid(RUNTIME, "java.sql..");
  }

  @Test
  void plannerRulesKnowNothingOfExecution() {
    forbid(PLANNER, RUNTIME, LOWERING, ENGINE, API, JDBC, SHELL, "org.apache.arrow..");
  }

  @Test
  void loweringKnowsNoHost() {
    forbid(LOWERING, ENGINE, API, JDBC, SHELL);
  }

  @Test
  void engineKnowsNoneOfItsEntries() {
    forbid(ENGINE, API, JDBC, SHELL, "picocli..", "org.jline..");
  }

  @Test
  void entriesKnowNeitherOneAnotherNorThePlanner() {
    forbid(API, JDBC, SHELL, PLANNER, "org.apache.calcite..");
    forbid(JDBC, SHELL, PLANNER, "org.apache.calcite..");
    noClasses()
        .that()
        .resideInAPackage(JDBC)
        .and()
        .doNotHaveSimpleName("JdbcConnection")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(API)
        .because("only a connection unwraps to the Java API")
        .check(PRODUCT);
    forbid(SHELL, API, JDBC, PLANNER, "org.apache.calcite..");
  }

  @Test
  void calciteAdapterAndEngineKnowNothingOfEachOther() {
    forbid(ADAPTER, ENGINE, API, JDBC, SHELL, "org.apache.arrow..", "io.rangefold.runtime.arrow..");
    noClasses()
        .that()
        .resideOutsideOfPackage(ADAPTER)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(ADAPTER)
        .check(PRODUCT);
  }

  @Test
  void onlyTheCalciteAdapterExecutesThroughCalcite() {
    noClasses()
        .that()
        .resideOutsideOfPackage(ADAPTER)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.calcite.adapter..",
            "org.apache.calcite.interpreter..",
            "org.apache.calcite.linq4j.tree..")
        .orShould()
        .dependOnClassesThat()
        .haveNameMatching("org\\.apache\\.calcite\\..*(Enumerable|Enumerator|RexExecutorImpl).*")
        .check(PRODUCT);
  }

  @Test
  void nothingUsesUnsafe() {
    forbid("io.rangefold..", "sun..", "jdk.internal..");
  }

  /** A switch reads the constants in a synthetic class, so this leaves switches alone. */
  @Test
  void layoutsAreSwitchedOnAndNeverCompared() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(Layout.class, DataType.class, Column.class)
        .and()
        .doNotHaveModifier(JavaModifier.SYNTHETIC)
        .should()
        .accessFieldWhere(target(owner(equivalentTo(Layout.class))))
        .because("a comparison would silently treat a new layout as one of the others")
        .check(PRODUCT);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.rangefold.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void everyPackageSaysWhatItHolds() {
    assertThat(PRODUCT.stream().map(JavaClass::getPackage).distinct())
        .filteredOn(found -> found.tryGetPackageInfo().isEmpty())
        .isEmpty();
  }

  @Test
  void publicApiShowsNoInternalType() {
    List<String> shown =
        PRODUCT.stream()
            .filter(type -> type.getPackageName().equals(API))
            .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
            .flatMap(type -> type.getMembers().stream())
            .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
            .flatMap(member -> member.getAllInvolvedRawTypes().stream())
            .map(JavaClass::getPackageName)
            .distinct()
            .toList();
    assertThat(shown)
        .isNotEmpty()
        .allMatch(
            name -> name.matches("java\\..*|javax\\.sql|org\\.apache\\.arrow\\..*|io\\.rangefold"));
  }

  private static void forbid(String from, String... to) {
    noClasses()
        .that()
        .resideInAPackage(from)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(to)
        .check(PRODUCT);
  }
}
