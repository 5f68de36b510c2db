package dev.warrener.broker;

import static dev.warrener.limit.JsonLimits.DEPTH;
import static dev.warrener.limit.JsonLimits.KIB;
import static dev.warrener.limit.JsonLimits.MIB;

import dev.warrener.kube.Json;
import dev.warrener.limit.BoundedTree;
import dev.warrener.limit.JsonLimits;
import dev.warrener.limit.JsonStream;
import dev.warrener.limit.TooLargeException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.node.MissingNode;

/**
 * Reads one response as it arrives, within the limits of docs/security.md. It throws a {@link TooLargeException} past a
 * limit, and a {@code JacksonException} for what is not whole JSON, so a listing that breaks off is never a short one.
 */
final class ResponseReader {
    /** Enough for a health check that names 25,000 queues. */
    private static final JsonLimits DOCUMENT = new JsonLimits(8 * MIB, 150_000, DEPTH);

    /** This is above what the largest resource can declare. */
    private static final JsonLimits ROW = new JsonLimits(MIB, 20_000, DEPTH + 10);

    private static final long LONGEST_LISTING = 256L * MIB;
    private static final long LONGEST_DOCUMENT = 16L * MIB;
    private static final long LONGEST_REFUSAL = 64L * KIB;
    private static final int HEALTH_CHECK_FAILED = 503;

    private final int status;
    private final boolean isJson;
    private final Optional<Rows> rows;
    private final JsonStream stream = JsonStream.ofOneValue(this::take);
    private final BoundedTree document = new BoundedTree(DOCUMENT);
    private boolean isListing;
    private long bytes;
    private int depth;

    /** Null between rows, and while one is being left out. */
    private @Nullable BoundedTree row;

    /** The length of the keys in the row that is being left out, since the parser keeps the key of each open level. */
    private long leftOutKeyCharacters;

    /** @param rows where the rows go if the response is a listing; without it, a listing is a document like any other */
    ResponseReader(int status, boolean isJson, Optional<Rows> rows) {
        this.status = status;
        this.isJson = isJson;
        this.rows = rows.filter(unused -> status / 100 == 2);
    }

    /** Gives the reply already if the rest is of no interest: the status of a long refusal says enough. */
    Optional<Reply> feed(byte[] chunk) {
        bytes += chunk.length;
        boolean needsBody = isJson && (status / 100 == 2 || status == HEALTH_CHECK_FAILED);
        if (!needsBody && bytes > LONGEST_REFUSAL) {
            return Optional.of(new Reply(status, MissingNode.getInstance()));
        }
        if (isJson) {
            stream.feed(chunk);
        }
        long longest = isListing ? LONGEST_LISTING : LONGEST_DOCUMENT;
        if (bytes > longest) {
            throw new TooLargeException("it is larger than " + longest / MIB + " MiB");
        }
        return Optional.empty();
    }

    /** The body of a listing whose rows were handed over is an empty array. */
    Reply end() {
        stream.end();
        return new Reply(status, isListing ? Json.array() : document.tree());
    }

    long bytes() {
        return bytes;
    }

    /** About how many bytes of the heap it holds now. */
    long weight() {
        return stream.weight() + document.weight() + (row == null ? 2 * leftOutKeyCharacters : row.weight());
    }

    private void take(JsonParser parser) {
        JsonToken token = parser.currentToken();
        int before = depth;
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        if (before == 0 && token == JsonToken.START_ARRAY && rows.isPresent()) {
            isListing = true;
        } else if (!isListing) {
            document.add(parser);
        } else if (depth > 0) {
            if (before == 1) {
                row = new BoundedTree(ROW);
            }
            addToRow(parser, rows.orElseThrow());
            if (depth == 1) {
                leftOutKeyCharacters = 0;
            } else if (row == null && token == JsonToken.PROPERTY_NAME) {
                leftOutKeyCharacters += parser.currentName().length();
            }
        }
    }

    private void addToRow(JsonParser parser, Rows reader) {
        BoundedTree current = row;
        try {
            if (current == null || !current.add(parser)) {
                return;
            }
        } catch (TooLargeException pastLimit) {
            row = null;
            reader.leftOut(String.valueOf(pastLimit.getMessage()));
            return;
        }
        row = null;
        reader.accept(current.tree());
    }
}
