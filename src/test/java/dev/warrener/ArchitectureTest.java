package dev.warrener;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.warrener.broker.ManagementClient;
import dev.warrener.cli.inspect.BrokerInspector;
import dev.warrener.cli.inspect.Inspector;
import dev.warrener.kube.cache.Informers;
import dev.warrener.kube.client.ApiClient;
import dev.warrener.kube.exec.Exec;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The table of packages in docs/architecture.md. */
class ArchitectureTest {
    static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.warrener");
    private static final String[] PACKAGES = {
        "api",
        "pipeline",
        "limit",
        "kube",
        "broker",
        "runtime",
        "upstream",
        "shard",
        "job",
        "cluster",
        "topology",
        "backup",
        "cli",
        "app"
    };

    @Test
    void everyClassIsInAKnownPackage() {
        classes().should().resideInAnyPackage(ours(PACKAGES)).check(PRODUCT);
    }

    @ParameterizedTest(name = "{0} may use: {1}")
    @CsvSource({
        "api,      ''",
        "pipeline, ''",
        "limit,    ''",
        "kube,     pipeline limit",
        "broker,   limit kube",
        "runtime,  api pipeline limit kube broker",
        "upstream, kube runtime",
        "shard,    kube runtime",
        "job,      api limit kube broker runtime",
        "cluster,  api pipeline limit kube broker runtime job",
        "backup,   api pipeline limit kube broker runtime job cluster",
        "topology, api pipeline limit kube broker runtime",
        "cli,      api limit kube broker runtime upstream cluster topology"
    })
    void aPackageUsesOnlyThoseBelowIt(String name, String mayUse) {
        List<String> allowed = List.of((name + " " + mayUse).split(" ", -1));
        String[] forbidden = Arrays.stream(PACKAGES)
                .filter(other -> !allowed.contains(other))
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAnyPackage(ours(name))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(ours(forbidden))
                .allowEmptyShould(true)
                .check(PRODUCT);
    }

    @Test
    void thePipelineKnowsNothingOfKubernetes() {
        noClasses()
                .that()
                .resideInAnyPackage(ours("pipeline"))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.fabric8..")
                .check(PRODUCT);
    }

    @Test
    void noFoldersFormACycle() {
        slices().matching("dev.warrener.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void theCommandsReachServersOnlyThroughTheInspectors() {
        noClasses()
                .that()
                .resideInAnyPackage(ours("cli"))
                .and()
                .doNotBelongToAnyOf(Inspector.class, BrokerInspector.class)
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(ApiClient.class, Informers.class, Exec.class, ManagementClient.class)
                .check(PRODUCT);
    }

    private static String[] ours(String... names) {
        return Arrays.stream(names).map(name -> "dev.warrener." + name + "..").toArray(String[]::new);
    }
}
