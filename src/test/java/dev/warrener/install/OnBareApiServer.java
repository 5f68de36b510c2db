package dev.warrener.install;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Tests that have an API server to themselves, one at a time. They delete CRDs, so they run on no other cluster. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Tag("helm")
@EnabledIfEnvironmentVariable(
        named = "WARRENER_BARE_API_SERVER",
        matches = "1",
        disabledReason = "run it with scripts/test helm")
@interface OnBareApiServer {}
