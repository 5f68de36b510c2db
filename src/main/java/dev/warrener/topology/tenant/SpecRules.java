package dev.warrener.topology.tenant;

import static java.util.Objects.requireNonNullElse;
import static java.util.function.Predicate.not;

import dev.warrener.api.Absent;
import dev.warrener.kube.Json;
import dev.warrener.limit.Excerpt;
import dev.warrener.topology.model.CommaList;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Tenant;
import dev.warrener.topology.model.TopologyKind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The rules that a tenant's spec and Secrets alone can break, so that no broker need be asked. */
public record SpecRules(Tenant tenant) {
    /** Without a host the broker connects to itself with no login, and without a login it tries {@code guest}. */
    private static final Pattern URI_WITH_LOGIN = Pattern.compile(
            "amqps?://[^:@/?#]++:[^@/?#]++@(?:[\\w.-]++|\\[[\\p{XDigit}:.]++])(?::\\d{1,5})?(?:/[^/?#@]*+)?(?:\\?([^#@]*+))?");

    /** The others could log in with the broker's own certificate, or with none. */
    private static final List<String> URI_OPTIONS = List.of(
            "cacertfile",
            "channel_max",
            "connection_timeout",
            "depth",
            "frame_max",
            "heartbeat",
            "hostname",
            "server_name_indication",
            "verify");

    public Optional<ReadyState> refusalOf(Resource resource) {
        ObjectType type = resource.kind().type();
        if (!Tenant.mayDeclare(type)) {
            return Optional.of(refusal(
                    "KindNotAllowed",
                    "may not declare a " + resource.kind().kind().name() + ". Ask the cluster's owner"));
        }
        if (resource.isSetAside()) {
            return Optional.empty();
        }
        JsonNode spec = resource.object().at("/spec");
        return switch (type) {
            case USERS ->
                ofTags(spec).or(() -> spec.optional("clientSecret").flatMap(secret -> ofVhost(secret, "/vhost")));
            case VHOSTS -> ofVhost(spec, "/name").or(() -> ofLimits(spec));
            default -> ofVhost(spec, "/vhost");
        };
    }

    /** Checks again what will really be read and sent, which depends on Secrets too. */
    public Optional<ReadyState> refusalOf(Resource resource, Declaration declaration) {
        Optional<ObjectKey> outside = declaration.objectsToRead().stream()
                .filter(not(tenant::mayHold))
                .findFirst();
        if (outside.isPresent()) {
            return Optional.of(notItsVhost(outside.get().key().get(0)));
        }
        List<String> uris = resource.kind().has(TopologyKind.Trait.HAS_LINKS) ? declaration.secrets() : List.of();
        return uris.stream().flatMap(uri -> ofUri(uri).stream()).findFirst();
    }

    ReadyState refusal(String cause, String rule) {
        return ReadyState.refused(cause, "the tenant %s %s".formatted(tenant.namespace(), rule));
    }

    private Optional<ReadyState> ofVhost(JsonNode holder, String pointer) {
        String vhost = requireNonNullElse(Absent.ifEmpty(Json.text(holder, pointer)), "/");
        return tenant.hasVhost(vhost) ? Optional.empty() : Optional.of(notItsVhost(vhost));
    }

    private ReadyState notItsVhost(String vhost) {
        String which =
                vhost.equals("/") ? "the default vhost \"/\"" : "the vhost \"%s\"".formatted(Excerpt.of(vhost, 255));
        return refusal(
                "VhostNotAllowed",
                "may not use %s: the cluster's spec.tenants gives it %s".formatted(which, tenant.vhosts()));
    }

    private Optional<ReadyState> ofTags(JsonNode spec) {
        Set<String> allowed = new TreeSet<>(tenant.userTags());
        String rule = "may not give a user the tag \"%s\": its userTags in the cluster's spec.tenants are %s";
        return CommaList.ofEach(spec.path("tags"))
                .filter(tag -> !allowed.contains(tag) && !tag.equals(tenant.tag()))
                .findFirst()
                .map(tag -> refusal("TagNotAllowed", rule.formatted(Excerpt.of(tag, 100), allowed)));
    }

    private Optional<ReadyState> ofLimits(JsonNode spec) {
        for (Tenant.Limit limit : Tenant.Limit.IN_VHOST) {
            long asked = spec.path("limits").path(limit.field()).asLong(0);
            Optional<Integer> exceeded = tenant.limit(limit).filter(most -> asked < 0 || asked > most);
            if (exceeded.isPresent()) {
                String rule =
                        "may have %1$d %2$s in a vhost, by the cluster's spec.tenants. Lower spec.limits.%2$s, or leave it out";
                return Optional.of(refusal("LimitExceeded", rule.formatted(exceeded.get(), limit.field())));
            }
        }
        return Optional.empty();
    }

    /** The messages quote nothing of the URI, which holds a password. */
    private Optional<ReadyState> ofUri(String uri) {
        Matcher parts = URI_WITH_LOGIN.matcher(uri);
        if (!parts.matches()) {
            return Optional.of(
                    refusal(
                            "UriNotAllowed",
                            "must give a host and a login in every URI, as in amqp://USER:PASSWORD@HOST/VHOST, with special characters percent-encoded"));
        }
        boolean hasOtherOption = Stream.of(
                        requireNonNullElse(parts.group(1), "").split("[&;]", -1))
                .anyMatch(option -> !option.isEmpty() && !URI_OPTIONS.contains(option.split("=", 2)[0]));
        return hasOtherOption
                ? Optional.of(refusal(
                        "UriNotAllowed", "may use only these options in a URI: " + String.join(", ", URI_OPTIONS)))
                : Optional.empty();
    }
}
