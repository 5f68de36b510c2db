package dev.warrener.faults;

import dev.warrener.kube.Json;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What a copy of a scenario has come to, less all that differs between two copies that meet no fault. */
public final class EndState {
    private static final Set<String> LEFT_OUT = Set.of("resourceVersion", "lastTransitionTime");

    /** Whether a claim gets them depends on who is quicker, the volume controller or the provisioner. */
    private static final List<String> PROVISIONER_NOTES =
            List.of("volume.kubernetes.io/storage-provisioner", "volume.beta.kubernetes.io/storage-provisioner");

    /** Their values are random, or are hashed from the copy's name. That they are there is still compared. */
    private static final Pattern OPAQUE = Pattern.compile(
            ".*(-hash|/template-intent|/accepted|/kept-template|/unapproved|Revision|/nodePort|/clusterIPs?(/0)?|_hash|/nameHash|/brokerHash)|Secret .*/data/.*");

    /** An operation keeps the message of the first status that was stored, which a fault can put off by a stage. */
    private static final Pattern FIRST_STAGE = Pattern.compile(".*/status/operations/\\d+/message");

    private static final Pattern UID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z");

    /** The resource version, and the hash of a Secret's, inside a topology resource's note of what it has declared. */
    private static final Pattern SINCE =
            Pattern.compile("(?<=\"since\\\\\":)\\d+|(?<=\"passwordFrom\\\\\":\\\\\")\\w+");

    private final Map<String, String> facts = new TreeMap<>();

    /** An object of the API server, with its status and with who owns which field. */
    public EndState addObject(String kind, JsonNode object) {
        ObjectNode copy = (ObjectNode) object.deepCopy();
        String label = kind + " " + Json.text(copy, "/metadata/name");
        ObjectNode metadata = copy.withObjectProperty("metadata");
        for (JsonNode owner : metadata.path("managedFields")) {
            if (!owner.has("subresource") && !Json.text(owner, "/manager").startsWith("kube-")) {
                String manager = Json.text(owner, "/manager") + " by " + Json.text(owner, "/operation");
                // Who is first to annotate a claim, the operator or the provisioner, is a race.
                if (kind.equals("PersistentVolumeClaim")
                        && owner.at("/fieldsV1/f:metadata/f:annotations") instanceof ObjectNode annotations) {
                    annotations.remove(".");
                }
                add(label + "/owned by " + manager, owner.path("fieldsV1"));
            }
        }
        metadata.remove("managedFields");
        metadata.withObjectProperty("annotations").remove(PROVISIONER_NOTES);
        ArrayNode conditions = copy.at("/status/conditions") instanceof ArrayNode found ? found : Json.array();
        conditions.forEach(condition -> add(label + "/" + Json.text(condition, "/type"), condition));
        conditions.removeAll();
        return add(label, copy);
    }

    public EndState add(String path, JsonNode value) {
        if (value.isValueNode() || value.isEmpty()) {
            boolean varies =
                    OPAQUE.matcher(path).matches() || FIRST_STAGE.matcher(path).matches();
            return add(path, varies ? "(some value)" : value.toString());
        }
        value.propertyStream()
                .filter(property -> !LEFT_OUT.contains(property.getKey()))
                .forEach(property -> add(path + "/" + property.getKey(), property.getValue()));
        for (int index = 0; value.isArray() && index < value.size(); index++) {
            add(path + "/" + index, value.get(index));
        }
        return this;
    }

    public EndState add(String fact, String value) {
        facts.put(masked(fact), masked(value));
        return this;
    }

    /** One line for each fact that is not as expected. */
    public List<String> departuresFrom(EndState expected) {
        return Stream.concat(facts.keySet().stream(), expected.facts.keySet().stream())
                .distinct()
                .filter(fact -> !Objects.equals(facts.get(fact), expected.facts.get(fact)))
                .map(fact -> "%s is %s, not %s"
                        .formatted(
                                fact, facts.getOrDefault(fact, "absent"), expected.facts.getOrDefault(fact, "absent")))
                .toList();
    }

    EndState copy() {
        EndState copy = new EndState();
        copy.facts.putAll(facts);
        return copy;
    }

    Optional<String> get(String fact) {
        return Optional.ofNullable(facts.get(fact));
    }

    private static String masked(String text) {
        String noUids = UID.matcher(Saboteur.anonymous(text)).replaceAll("UID");
        String noTimes = TIME.matcher(noUids).replaceAll("TIME");
        return SINCE.matcher(noTimes).replaceAll("VERSION");
    }
}
