package dev.warrener.topology.model;

import dev.warrener.broker.Call;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A type of object in a broker: where it is in the management API, and which fields of a row are its key. */
public enum ObjectType {
    VHOSTS("vhost", "vhosts", "disable_stats=true", "name"),
    VHOST_LIMITS("limits", "vhost-limits", "", "vhost"),
    USERS("user", "users", "", "name"),
    GLOBAL_PARAMETERS("global parameter", "global-parameters", "", "name"),
    PERMISSIONS("permission", "permissions", "", "vhost", "user"),
    TOPIC_PERMISSIONS("topic permission", "topic-permissions", "", "vhost", "user", "exchange"),
    POLICIES("policy", "policies", "", "vhost", "name"),
    OPERATOR_POLICIES("operator policy", "operator-policies", "", "vhost", "name"),
    EXCHANGES("exchange", "exchanges", ObjectType.DECLARED_COLUMNS, "vhost", "name"),
    QUEUES("queue", "queues", ObjectType.DECLARED_COLUMNS, "vhost", "name"),
    BINDINGS("binding", "bindings", "", "vhost", "source", "destination_type", "destination", "routing_key"),
    UPSTREAMS("federation upstream", "parameters/federation-upstream", "", "vhost", "name"),
    SHOVELS("shovel", "parameters/shovel", "", "vhost", "name");

    private static final String DECLARED_COLUMNS =
            "disable_stats=true&columns=vhost,name,type,durable,auto_delete,arguments";

    private final String noun;
    private final String path;
    private final String query;

    @SuppressWarnings("ImmutableEnumChecker") // The checker cannot tell that List.of is immutable.
    private final List<String> keyFields;

    ObjectType(String noun, String path, String query, String... keyFields) {
        this.noun = noun;
        this.path = path;
        this.query = query;
        this.keyFields = List.of(keyFields);
    }

    /** Throws a {@link Problem} if a name is missing, as it is in a resource with no spec, which the CRDs allow. */
    public ObjectKey of(String... key) {
        if (Arrays.asList(key).contains(null)) {
            throw Problem.invalidSpec("the spec is missing, or lacks a required name");
        }
        return new ObjectKey(this, List.of(key));
    }

    /** The object that a spec names in fields such as {@code vhost} and {@code name}. */
    ObjectKey namedIn(JsonNode spec) {
        return of(keyFields.stream()
                .map(field -> spec.path(field).stringValue(null))
                .toArray(String[]::new));
    }

    /** The key of a row that the broker has sent. A binding's key ends with a digest of its arguments. */
    public ObjectKey keyOf(JsonNode row) {
        List<String> key = new ArrayList<>();
        keyFields.forEach(field -> key.add(row.path(field).asString("")));
        if (this == BINDINGS) {
            key.add(Values.digest(row.path("arguments")));
        }
        return new ObjectKey(this, key);
    }

    /** The plain fields are compared first, which spares a digest of each of the other bindings. */
    public boolean isRowOf(ObjectKey object, JsonNode row) {
        int last = keyFields.size() - 1;
        return row.path(keyFields.get(last)).asString("").equals(object.key().get(last))
                && keyOf(row).equals(object);
    }

    public Call listing() {
        return Call.get(path(), query);
    }

    /** Whether an existing object can be changed by declaring it again. */
    public boolean isEditable() {
        return this != QUEUES && this != EXCHANGES && this != BINDINGS;
    }

    /** Whether applications create such objects too, so that a listing may be far longer than what resources declare. */
    public boolean growsWithUse() {
        return !isEditable();
    }

    /** Whether the value can be a row of this type at all. */
    public boolean hasShapeOf(JsonNode row) {
        return row.has(keyFields.get(0));
    }

    /** Whether objects of this type let somebody into the broker. */
    public boolean isAboutUsers() {
        return this == USERS || keyFields.contains("user");
    }

    public String noun() {
        return noun;
    }

    List<String> path() {
        return List.of(path.split("/", -1));
    }

    String query() {
        return query;
    }

    boolean isInVhost() {
        return keyFields.get(0).equals("vhost");
    }

    int keySize() {
        return keyFields.size() + (this == BINDINGS ? 1 : 0);
    }
}
