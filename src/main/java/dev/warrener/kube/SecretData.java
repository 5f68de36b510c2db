package dev.warrener.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** A Secret's decoded values. */
public record SecretData(Map<String, String> values) {
    public static SecretData of(KubeObject secret) {
        Map<String, String> values = new HashMap<>();
        Json.strings(secret.tree().path("data"))
                .forEach((key, encoded) ->
                        values.put(key, new String(Base64.getDecoder().decode(encoded), UTF_8)));
        return new SecretData(values);
    }

    /** An empty value counts as none. */
    public Optional<String> get(String key) {
        return Optional.ofNullable(values.get(key)).filter(value -> !value.isEmpty());
    }

    /** The form of a Secret's {@code data} field. */
    public ObjectNode encoded() {
        ObjectNode data = Json.object();
        values.forEach((key, value) -> data.put(key, Base64.getEncoder().encodeToString(value.getBytes(UTF_8))));
        return data;
    }

    @Override
    public String toString() {
        return "SecretData" + values.keySet();
    }
}
