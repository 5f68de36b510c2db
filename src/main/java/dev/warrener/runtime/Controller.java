package dev.warrener.runtime;

import io.reactivex.rxjava3.core.Completable;
import java.util.Map;
import java.util.Optional;

/** Sets up its caches when it is made, so that a standby has them warm, and acts only once it has been started. */
public interface Controller {
    /** The upstream operator that must not run beside this controller. A controller that names none just starts. */
    default Optional<Upstream> replaces() {
        return Optional.empty();
    }

    /** Called on leader and standby once the shared caches are full, to start watches that must not delay those. */
    default void watch() {}

    /** Called when the caches are full and this process leads. */
    void start();

    /** Called in place of {@link #start} while the upstream operator runs for all namespaces. */
    default void standAside(String why) {}

    /**
     * Sets the namespaces in which the upstream operator runs, before {@link #start} or at any time after. The
     * controller starts nothing new in those, and resumes in the ones that are no longer named.
     */
    default void leaveAlone(Map<String, String> whyByNamespace) {}

    /** Starts nothing new, and completes when what is under way has ended. */
    Completable stop();
}
