package dev.warrener.kube;

import io.reactivex.rxjava3.core.Completable;

/** Sets up its caches when it is made, so that a standby has them warm, and acts only once it has been started. */
public interface Controller {
    /** Called when the caches are full and this process leads. */
    void start();

    /** Called in place of {@link #start} while another operator has its resources. It may tell their users so. */
    default void standAside(String why) {}

    /** Starts nothing new, and completes when what is under way has ended. */
    Completable stop();
}
