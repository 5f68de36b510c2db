package dev.warrener.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;

/** An end-to-end test on the lab's three nodes. It runs alone, so it may drain them. */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@NeedsLab
@ResourceLock(Resources.GLOBAL)
public @interface NeedsSeveralNodes {}
