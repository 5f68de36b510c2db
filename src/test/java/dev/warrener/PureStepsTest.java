package dev.warrener;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static dev.warrener.ArchitectureTest.PRODUCT;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaMethod;
import dev.warrener.cluster.task.BrokerTask;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The planner and its steps are pure functions of a snapshot. Only the classes that are named here are not. */
class PureStepsTest {
    private static final Set<String> DO_INPUT_AND_OUTPUT =
            Set.of("Backend", "HealthPoller", "NodeReset", "NodeStatusReader", "PlanLoop", "PodBrokers", "TaskRunner");

    /** The reconciler and the tasks fill these in, and steps only read them. */
    private static final Set<String> STATE = Set.of(
            "BrokerState", "DryRunResults", "LookupResults", "PlacementHistory", "PollHistory", "PreviousReconciles");

    /** The methods of the state that change it and yet return a value. */
    private static final Set<String> CHANGE_AND_ANSWER = Set.of("began", "conflicted", "failedWith", "setResult");

    private static final DescribedPredicate<JavaClass> PURE = describe("belong to the planner", PureStepsTest::isPure);

    @Test
    void everyStepIsHeldToTheseRules() {
        assertThat(PRODUCT.stream()
                        .filter(type -> type.getName().matches("dev\\.warrener\\.cluster\\..*(Step|Planner)")))
                .hasSizeGreaterThan(15)
                .allMatch(PureStepsTest::isPure);
    }

    @Test
    void theyDoNoInputOrOutput() {
        noClasses()
                .that(PURE)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.vertx..",
                        "io.reactivex..",
                        "io.micrometer..",
                        "io.fabric8.kubernetes.client..",
                        "org.slf4j..",
                        "java.net.http..",
                        "java.nio.file..",
                        "dev.warrener.kube.client",
                        "dev.warrener.kube.cache",
                        "dev.warrener.kube.exec")
                .orShould()
                .accessTargetWhere(
                        describe("runs a task or uses a class that does I/O", PureStepsTest::reachesInputOrOutput))
                .check(PRODUCT);
    }

    @Test
    void theyReadNoClockAndDrawNothingAtRandom() {
        noClasses()
                .that(PURE)
                .and()
                .doNotHaveSimpleName("GeneratedCredentials")
                .should()
                .accessTargetWhere(describe(
                        "is a clock or a random source",
                        access -> access.getTarget()
                                .getFullName()
                                .matches("java\\..*(\\.now\\(|Clock|Random|random|nanoTime|currentTimeMillis).*")))
                .check(PRODUCT);
    }

    @Test
    void theyChangeNoState() {
        noClasses()
                .that(PURE)
                .should()
                .accessTargetWhere(describe("changes the state", PureStepsTest::changesState))
                .check(PRODUCT);
        classes().that(PURE).should().haveOnlyFinalFields().check(PRODUCT);
    }

    private static boolean isPure(JavaClass type) {
        String name = type.getName().replaceAll(".*\\.|\\$.*", "");
        return type.getPackageName().matches("dev\\.warrener\\.(cluster\\..*|backup\\.plan)")
                && !name.equals("StatusUpdate")
                && !type.isAssignableTo(BrokerTask.class)
                && !DO_INPUT_AND_OUTPUT.contains(name)
                && !STATE.contains(name);
    }

    private static boolean reachesInputOrOutput(JavaAccess<?> access) {
        JavaClass owner = access.getTargetOwner();
        return DO_INPUT_AND_OUTPUT.contains(owner.getSimpleName())
                || (owner.isAssignableTo(BrokerTask.class) && access.getName().equals("run"));
    }

    private static boolean changesState(JavaAccess<?> access) {
        boolean returnsNothing = access.getTarget()
                .resolveMember()
                .filter(member -> member instanceof JavaMethod method
                        && method.getRawReturnType().isEquivalentTo(void.class))
                .isPresent();
        return STATE.contains(access.getTargetOwner().getSimpleName())
                && (returnsNothing || CHANGE_AND_ANSWER.contains(access.getName()));
    }
}
