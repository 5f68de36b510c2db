package dev.warrener.kube.client;

import dev.warrener.kube.client.ApiConnection.Body;
import dev.warrener.kube.client.ApiConnection.Head;
import dev.warrener.limit.BoundedTree;
import dev.warrener.limit.JsonLimits;
import dev.warrener.limit.JsonStream;
import dev.warrener.limit.TooLargeException;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The ways to take in a response of the API server. */
final class Bodies {
    /** A rejection may quote the whole object, more than once. */
    private static final JsonLimits FAILURE = new JsonLimits(JsonLimits.MIB, 10_000, JsonLimits.DEPTH);

    private Bodies() {}

    /** @param afterEachChunk where memory is accounted for */
    static Body json(JsonStream stream, Runnable afterEachChunk) {
        return new Body() {
            @Override
            public void feed(byte[] chunk) {
                stream.feed(chunk);
                afterEachChunk.run();
            }

            @Override
            public void end() {
                stream.end();
            }
        };
    }

    /** Ends the call with the server's code, and with its message if that can be read. */
    static Body failure(Head head) {
        BoundedTree status = new BoundedTree(FAILURE);
        JsonStream stream = JsonStream.ofOneValue(status::add);
        Consumer<JsonNode> fail = known -> {
            throw ApiException.of(head.code(), known, head.retryAfter());
        };
        return new Body() {
            @Override
            public void feed(byte[] chunk) {
                try {
                    stream.feed(chunk);
                } catch (JacksonException | TooLargeException unreadable) {
                    // The status code is the failure, and what was read of the message explains it.
                    fail.accept(status.tree());
                }
            }

            @Override
            public void end() {
                fail.accept(status.tree());
            }
        };
    }
}
