package dev.warrener.kube.client;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.ObjectLimits;
import dev.warrener.kube.RetainedFields;
import dev.warrener.limit.JsonLimits;
import dev.warrener.limit.JsonSize;
import dev.warrener.limit.TreeBuilder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.databind.node.ObjectNode;

/**
 * Builds one Kubernetes object from tokens. From the token that passes a limit it builds only the {@link RetainedFields}, so
 * an object of any size takes little memory, and what follows it in the stream is read as usual.
 */
public final class ObjectAssembler {
    /** The first limit that an object is past, and the field at which it passes it. */
    public record Excess(String limit, String field) {}

    private record Group(String prefix, ObjectNode members) {}

    /** A member of a group, while it is being read. */
    private static final class Part {
        final String name;
        final String path;
        JsonSize size;
        int depth;

        /** Null once the part is being passed over. */
        @Nullable
        TreeBuilder builder;

        Part(String name, String path, JsonSize size, boolean wanted) {
            this.name = name;
            this.path = path;
            this.size = size;
            builder = wanted ? new TreeBuilder() : null;
        }
    }

    private static final String MANAGED_FIELDS = "metadata.managedFields";
    private static final int LONGEST_PATH = 100;

    private final JsonLimits limits;
    private final JsonSize size;
    private final ObjectNode root = Json.object();
    private final Deque<Group> groups = new ArrayDeque<>();
    private Optional<Excess> excess = Optional.empty();
    private String name = "";
    private long weightApart;
    private @Nullable Part part;

    ObjectAssembler(JsonLimits limits) {
        this.limits = limits;
        size = new JsonSize(limits);
    }

    /** Takes in the parser's token, of which the first must open an object. Says whether the object is complete. */
    boolean add(JsonParser parser) {
        JsonToken token = parser.currentToken();
        if (part != null) {
            addTo(part, parser);
        } else if (groups.isEmpty()) {
            groups.push(new Group("", root));
        } else if (token == JsonToken.PROPERTY_NAME) {
            name = parser.currentName();
            size.add(parser).ifPresent(limit -> exceeded(groups.element().prefix() + name, limit));
        } else if (token == JsonToken.END_OBJECT) {
            groups.pop();
        } else {
            startMember(parser);
        }
        return groups.isEmpty();
    }

    /** Why the operator would set this object aside, if it would. */
    public static Optional<Excess> excessOf(Kind kind, ObjectNode object) {
        ObjectAssembler assembler = new ObjectAssembler(ObjectLimits.of(kind));
        try (JsonParser parser = object.traverse(ObjectReadContext.empty())) {
            while (parser.nextToken() != null) {
                assembler.add(parser);
            }
        }
        return assembler.excess;
    }

    Received result() {
        return new Received(
                excess.isEmpty() ? root : RetainedFields.of(root),
                excess.map(found -> found.limit() + ", at " + found.field()));
    }

    /** See {@link JsonSize#weight}. */
    long weight() {
        return size.weight() + weightApart;
    }

    private void startMember(JsonParser parser) {
        Group group = groups.element();
        String path = group.prefix() + name;
        if (parser.currentToken() == JsonToken.START_OBJECT && RetainedFields.isGroup(path)) {
            groups.push(new Group(path + ".", group.members().putObject(name)));
            return;
        }
        part = new Part(name, path, sizeFor(path), excess.isEmpty() || RetainedFields.include(path));
        addTo(part, parser);
    }

    /** What the server and the operator add is counted apart, so that it never takes a manifest past a limit. */
    private JsonSize sizeFor(String path) {
        if (excess.isPresent()) {
            return new JsonSize(RetainedFields.EACH);
        }
        return path.equals("status") || path.equals(MANAGED_FIELDS) ? new JsonSize(limits) : size;
    }

    private void addTo(Part member, JsonParser parser) {
        if (member.builder != null) {
            member.size.add(parser).ifPresent(limit -> overflow(member, limit));
        }
        if (member.builder != null) {
            member.builder.add(parser);
        }
        JsonToken token = parser.currentToken();
        if (token.isStructStart()) {
            member.depth++;
        } else if (token.isStructEnd()) {
            member.depth--;
        }
        if (member.depth == 0) {
            finish(member);
        }
    }

    private void overflow(Part member, String limit) {
        boolean wholeIsFull = member.size == size;
        // The field managers only mirror the rest, which is judged for itself.
        if (!member.path.equals(MANAGED_FIELDS)) {
            exceeded(member.path, limit);
        }
        if (wholeIsFull && RetainedFields.include(member.path)) {
            member.size = new JsonSize(RetainedFields.EACH);
        } else {
            member.builder = null;
        }
    }

    private void finish(Part member) {
        if (member.builder != null) {
            groups.element().members().set(member.name, member.builder.tree());
            weightApart += member.size == size ? 0 : member.size.weight();
        }
        part = null;
    }

    private void exceeded(String where, String limit) {
        String place = where.substring(0, Math.min(where.length(), LONGEST_PATH));
        excess = excess.or(() -> Optional.of(new Excess("the object " + limit, place)));
    }
}
