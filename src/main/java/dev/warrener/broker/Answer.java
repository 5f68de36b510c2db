package dev.warrener.broker;

import dev.warrener.kube.Failures;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An HTTP answer that is not yet parsed: a long listing takes far less memory as bytes than as a tree. */
public final class Answer {
    private static final JsonMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private final int status;
    private final byte[] json;

    /** @param json empty if the body is something else */
    Answer(int status, byte[] json) {
        this.status = status;
        this.json = json;
    }

    public int status() {
        return status;
    }

    public Reply reply() {
        try {
            return new Reply(status, JSON.readTree(json));
        } catch (JacksonException e) {
            throw new BrokerException(Failures.cause(e));
        }
    }

    /** Throws unless the body is one whole array, so that a listing that breaks off is not taken for a short one. */
    public void forEachRow(Consumer<JsonNode> action) {
        try (JsonParser parser = JSON.createParser(json)) {
            if (parser.nextToken() != JsonToken.START_ARRAY) {
                throw new BrokerException("the answer is not a listing");
            }
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                action.accept(JSON.readTree(parser));
            }
        } catch (JacksonException e) {
            throw new BrokerException(Failures.cause(e));
        }
    }
}
