package dev.warrener.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Tests on a real API server and controller manager, with a {@link SimulatedKubelet} in place of nodes. They run
 * concurrently; each asks for its own {@link TestNamespace} as a parameter.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Tag("api")
@Execution(ExecutionMode.CONCURRENT)
@ExtendWith(NamespaceExtension.class)
public @interface OnApiServer {}
