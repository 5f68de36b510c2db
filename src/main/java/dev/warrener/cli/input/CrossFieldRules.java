package dev.warrener.cli.input;

import dev.warrener.kube.Json;
import java.util.Map;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** The CRDs' CEL rules for a new object, by their text. A test sees to it that none is missing. */
final class CrossFieldRules {
    static final Map<String, Predicate<JsonNode>> BY_TEXT = Map.of(
            "(has(self.name) && self.name != '') != (has(self.connectionSecret) && self.connectionSecret.name != '')",
            self -> isSet(self, "/name") != isSet(self, "/connectionSecret/name"),
            "(has(self.user) && self.user != '') != (has(self.userReference) && self.userReference.name != '')",
            self -> isSet(self, "/user") != isSet(self, "/userReference/name"),
            "!has(self.secretBackend) || !has(self.secretBackend.vault)"
                    + " || (has(self.secretBackend.vault.secretPath) && has(self.endpoints))",
            self -> !self.path("secretBackend").has("vault")
                    || (self.at("/secretBackend/vault").has("secretPath") && self.has("endpoints")),
            "!has(self.type) || self.type != 'quorum' || !has(self.durable) || self.durable",
            self -> !Json.text(self, "/type").equals("quorum")
                    || self.path("durable").asBoolean(true),
            "!has(self.srcProtocol) || self.srcProtocol != 'amqp10' || has(self.srcAddress)",
            self -> !Json.text(self, "/srcProtocol").equals("amqp10") || self.has("srcAddress"),
            "!has(self.destProtocol) || self.destProtocol != 'amqp10' || has(self.destAddress)",
            self -> !Json.text(self, "/destProtocol").equals("amqp10") || self.has("destAddress"),
            "(has(self.secretName) && self.secretName != '') || (has(self.claimName) && self.claimName != '')",
            self -> isSet(self, "/secretName") || isSet(self, "/claimName"),
            "!has(self.existingUsername) || self.existingUsername == '' || !has(self.importCredentialsSecret) || self.importCredentialsSecret.name == ''",
            self -> !isSet(self, "/existingUsername") || !isSet(self, "/importCredentialsSecret/name"),
            "!(self.contains('`') || self.contains('$('))",
            self -> !(self.asString().contains("`") || self.asString().contains("$(")));

    private CrossFieldRules() {}

    /** A rule that compares with the stored object is for the API server alone. */
    static boolean isBroken(String rule, JsonNode self) {
        return !BY_TEXT.getOrDefault(rule, any -> true).test(self);
    }

    private static boolean isSet(JsonNode self, String pointer) {
        return !Json.text(self, pointer).isEmpty();
    }
}
