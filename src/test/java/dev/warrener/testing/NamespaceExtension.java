package dev.warrener.testing;

import java.lang.reflect.Method;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.opentest4j.TestAbortedException;

/** Gives a test, and its set-up methods, one {@link TestNamespace}, which JUnit closes when the test ends. */
final class NamespaceExtension implements ParameterResolver, TestExecutionExceptionHandler {
    private static final ExtensionContext.Namespace STORE = ExtensionContext.Namespace.create(NamespaceExtension.class);

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == TestNamespace.class;
    }

    @Override
    public TestNamespace resolveParameter(ParameterContext parameter, ExtensionContext context) {
        String purpose = context.getTestMethod().map(Method::getName).orElse("shared");
        return context.getStore(STORE)
                .computeIfAbsent(TestNamespace.class, key -> TestNamespace.create(purpose), TestNamespace.class);
    }

    @Override
    public void handleTestExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        TestNamespace namespace = context.getStore(STORE).get(TestNamespace.class, TestNamespace.class);
        if (namespace == null || failure instanceof TestAbortedException) {
            throw failure;
        }
        var described = new AssertionError(failure + "\n\n" + namespace.describe());
        described.setStackTrace(failure.getStackTrace());
        described.initCause(failure.getCause());
        throw described;
    }
}
