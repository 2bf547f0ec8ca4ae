package dev.semel;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** The packages' order, sizes and names. */
class ArchitectureTest {
    /** A package may import only those before it. */
    static final List<String> LAYERS = List.of("""
            http operation.parts operation runtime certificates telemetry request request.secrets
            policy.yaml policy.expression policy.match policy.protocol policy.route policy
            ledger ledger.format ledger.store ledger.redis ledger.sqlite observe search outage
            upstream background attempt reconcile webhook gate delivery proxy.response proxy.tunnel proxy console.content console suggest
            cli.options app cli.run cli.ops cli.check cli.doctor cli.demo cli""".split("\\s+"));

    private static final int MOST_TYPES = 34;
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.semel");

    @ParameterizedTest
    @FieldSource("LAYERS")
    void aPackageImportsNothingAboveIt(String name) {
        classes()
                .that()
                .resideInAPackage("dev.semel." + name)
                .should()
                .onlyDependOnClassesThat()
                .resideOutsideOfPackages(named(LAYERS.subList(LAYERS.indexOf(name) + 1, LAYERS.size())))
                .check(MAIN);
    }

    @ParameterizedTest
    @CsvSource({
        "ledger.., dev.semel.policy..",
        "ledger.., dev.semel.request..",
        "upstream, dev.semel.ledger..",
        "upstream, dev.semel.policy..",
        "telemetry, dev.semel.request..",
        "console, dev.semel.gate",
        "gate, io.netty..",
        "attempt, io.netty..",
        "ledger.., io.vertx..impl..",
    })
    void aPackageKnowsNothingOf(String name, String other) {
        noClasses()
                .that()
                .resideInAPackage("dev.semel." + name)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(other)
                .check(MAIN);
    }

    @Test
    void everyPackageHasItsPlace() {
        classes().should().resideInAnyPackage(named(LAYERS)).check(MAIN);
    }

    @Test
    void theValuesAndTransitionsNeedOnlyTheJdk() {
        classes()
                .that()
                .resideInAnyPackage("dev.semel.http", "dev.semel.operation..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.semel.http", "dev.semel.operation..", "java..", "org.jspecify..")
                .check(MAIN);
    }

    @Test
    void noPackageIsCrowded() {
        assertThat(topLevelTypes().collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting())))
                .allSatisfy((name, types) -> assertThat(types).as(name).isLessThanOrEqualTo(MOST_TYPES));
    }

    @Test
    void noTwoPublicTypesShareAName() {
        assertThat(topLevelTypes()
                        .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                        .map(JavaClass::getSimpleName))
                .doesNotHaveDuplicates();
    }

    private static Stream<JavaClass> topLevelTypes() {
        return MAIN.stream()
                .filter(type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"));
    }

    private static String[] named(List<String> names) {
        return names.stream().map(name -> "dev.semel." + name).toArray(String[]::new);
    }
}
