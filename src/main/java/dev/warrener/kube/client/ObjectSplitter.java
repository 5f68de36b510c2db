package dev.warrener.kube.client;

import dev.warrener.kube.ObjectLimits;
import dev.warrener.limit.BoundedTree;
import dev.warrener.limit.JsonLimits;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.databind.JsonNode;

/** Takes the objects out of a list or of watch events, one at a time, so that no more than one is ever in memory. */
final class ObjectSplitter implements Consumer<JsonParser> {
    private final JsonLimits limits;
    private final Consumer<Received> objects;
    private final Consumer<JsonNode> wrappers;
    private BoundedTree wrapper = new BoundedTree(ObjectLimits.BUILT_IN);
    private @Nullable ObjectAssembler object;

    /** @param wrappers gets the rest of each list or event, after its objects */
    ObjectSplitter(JsonLimits limits, Consumer<Received> objects, Consumer<JsonNode> wrappers) {
        this.limits = limits;
        this.objects = objects;
        this.wrappers = wrappers;
    }

    @Override
    public void accept(JsonParser parser) {
        if (object == null && startsAnObject(parser)) {
            object = new ObjectAssembler(limits);
        }
        if (object != null) {
            if (object.add(parser)) {
                Received received = object.result();
                object = null;
                objects.accept(received);
            }
        } else if (wrapper.add(parser)) {
            JsonNode rest = wrapper.tree();
            wrapper = new BoundedTree(ObjectLimits.BUILT_IN);
            wrappers.accept(rest);
        }
    }

    private static boolean startsAnObject(JsonParser parser) {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            return false;
        }
        TokenStreamContext outer = parser.streamReadContext().getParent();
        return outer.inArray() ? isMember(outer.getParent(), "items") : isMember(outer, "object");
    }

    private static boolean isMember(TokenStreamContext context, String name) {
        return context.getNestingDepth() == 1 && name.equals(context.currentName());
    }
}
