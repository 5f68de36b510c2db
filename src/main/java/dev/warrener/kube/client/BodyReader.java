package dev.warrener.kube.client;

import dev.warrener.limit.BoundedTree;
import dev.warrener.limit.JsonLimits;
import dev.warrener.limit.JsonStream;
import dev.warrener.limit.TooLargeException;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;

/** Takes in a response's body on the event loop. What it throws ends the call. */
record BodyReader(Consumer<byte[]> onChunk, Runnable onEnd) {
    /** A rejection may quote the whole object, more than once. */
    private static final JsonLimits FAILURE = new JsonLimits(JsonLimits.MIB, 10_000, JsonLimits.DEPTH);

    static BodyReader json(JsonStream stream) {
        return new BodyReader(stream::feed, stream::end);
    }

    /** Ends the call with the server's code, and with its message if that can be read. */
    static BodyReader failure(ApiConnection.Head head) {
        BoundedTree status = new BoundedTree(FAILURE);
        JsonStream stream = JsonStream.ofOneValue(status::add);
        Runnable fail = () -> {
            throw ApiException.of(head.code(), status.tree(), head.retryAfter());
        };
        Consumer<byte[]> feed = chunk -> {
            try {
                stream.feed(chunk);
            } catch (JacksonException | TooLargeException unreadable) {
                // The status code is the failure, and what was read of the message explains it.
                fail.run();
            }
        };
        return new BodyReader(feed, fail);
    }
}
