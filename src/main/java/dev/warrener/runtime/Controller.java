package dev.warrener.runtime;

import io.reactivex.rxjava3.core.Completable;
import java.util.Map;

/** Sets up its caches when it is made, so that a standby has them warm, and acts only once it has been started. */
public interface Controller {
    /** Called when the caches are full and this process leads. */
    void start();

    /** Called in place of {@link #start} while another operator has its resources. It may tell their users so. */
    default void standAside(String why) {}

    /**
     * Replaces the namespaces in which another operator has its resources, before {@link #start} or at any time after. It
     * starts nothing new in those, and takes up again the ones that are no longer named.
     */
    void leaveAlone(Map<String, String> whyByNamespace);

    /** Starts nothing new, and completes when what is under way has ended. */
    Completable stop();
}
