package dev.warrener.testing;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Prints the integration tests that match a tag expression, for {@code scripts/test} to name those that it leaves out. */
public final class TaggedTests {

    private TaggedTests() {}

    public static void main(String[] arguments) {
        TestPlan plan = LauncherFactory.create()
                .discover(LauncherDiscoveryRequestBuilder.request()
                        .selectors(DiscoverySelectors.selectPackage("dev.warrener"))
                        .filters(ClassNameFilter.includeClassNamePatterns(".*IT"), TagFilter.includeTags(arguments[0]))
                        .build());
        Map<String, Set<String>> methods = new TreeMap<>();
        plan.getRoots().stream()
                .flatMap(root -> plan.getDescendants(root).stream())
                .flatMap(test -> test.getSource().stream())
                .filter(MethodSource.class::isInstance)
                .map(MethodSource.class::cast)
                .forEach(method -> methods.computeIfAbsent(
                                method.getJavaClass().getSimpleName(), unused -> new TreeSet<>())
                        .add(method.getMethodName()));
        System.out.println(methods.entrySet().stream()
                .map(tests -> tests.getKey() + " (" + String.join(", ", tests.getValue()) + ")")
                .collect(joining("; ")));
    }
}
