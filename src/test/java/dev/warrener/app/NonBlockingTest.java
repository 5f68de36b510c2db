package dev.warrener.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.warrener.cli.inspect.Inspector;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class NonBlockingTest {
    private static final String COMMANDS = "dev.warrener.cli..";
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.warrener");
    private static final Pattern BLOCKING = Pattern.compile(String.join(
            "|",
            "io\\.reactivex\\..*\\.blocking\\w+",
            "io\\.vertx\\..*\\.(await|\\w+Blocking(?<!executeBlocking))",
            "java\\.util\\.concurrent\\.\\w*Future\\.(get|join)",
            "java\\.lang\\.Thread\\.(sleep|join)",
            "java\\.nio\\.file\\.Files\\.\\w+",
            "java\\.net\\.InetAddress\\.get(All)?ByName",
            "io\\.fabric8\\.kubernetes\\.client\\.dsl\\..*"));

    @Test
    void onlyTheMainThreadWaits() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(Operator.class, Training.class, Inspector.class)
                .and()
                .resideOutsideOfPackage(COMMANDS)
                .should()
                .callMethodWhere(DescribedPredicate.describe("it blocks", NonBlockingTest::blocks))
                .check(PRODUCT);
    }

    @Test
    void onlyTheCommandsUseTheClientThatWaits() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(Inspector.class)
                .and()
                .resideOutsideOfPackage(COMMANDS)
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Inspector.class)
                .check(PRODUCT);
    }

    private static boolean blocks(JavaMethodCall call) {
        return BLOCKING.matcher(call.getTargetOwner().getName() + "." + call.getName())
                .matches();
    }
}
