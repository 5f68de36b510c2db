package dev.warrener.kube.cache;

import dev.warrener.kube.client.Received;
import java.util.Optional;

/** Receives what an {@link Informer} reads, in order, on the event loop. */
interface Sink {
    /** Receives one list, and nothing more if the list fails. A watch of changes alone has lists with no items. */
    interface Listing {
        /** What is listed; "" for all namespaces. */
        default String namespace() {
            return "";
        }

        default void item(Received object) {}

        void end(long version);
    }

    /** A list begins, during which there is no watch. */
    Listing list();

    /** A list to run beside the watch, if objects were given up for lack of memory and there is room for them again. */
    default Optional<Listing> refill() {
        return Optional.empty();
    }

    void changed(Received object);

    void deleted(Received object);
}
