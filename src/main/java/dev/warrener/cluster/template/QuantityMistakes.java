package dev.warrener.cluster.template;

import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.PodTemplates;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.kube.Json;
import dev.warrener.kube.Quantities;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Finds an amount that Kubernetes accepts, but that nobody can have meant. */
final class QuantityMistakes {
    private static final BigDecimal LEAST_BYTES = BigDecimal.valueOf(64 * 1024);
    private static final BigDecimal TOO_MANY_CORES = BigDecimal.valueOf(100);

    private QuantityMistakes() {}

    static Optional<StatusReason> mistakeIn(ClusterModel model, JsonNode template) {
        JsonNode pod = template.path("spec");
        Stream<String> inContainers = PodTemplates.containersOf(pod).values().stream()
                .flatMap(List::stream)
                .flatMap(QuantityMistakes::mistakesInContainer);
        Stream<String> inClaims = ClaimTemplates.of(model).stream()
                .flatMap(claim -> tooFewBytes(
                        "The size of volume " + ClaimTemplates.nameOf(claim), claim.at(ClaimTemplates.SIZE)));
        Stream<String> inVolumes = pod.path("volumes")
                .valueStream()
                .flatMap(volume -> tooFewBytes(
                        "The sizeLimit of volume " + Json.text(volume, "/name"), volume.at("/emptyDir/sizeLimit")));
        return Stream.of(inContainers, inClaims, inVolumes)
                .flatMap(mistakes -> mistakes)
                .findFirst()
                .map(mistake -> new StatusReason("UnlikelyQuantity", mistake));
    }

    private static Stream<String> mistakesInContainer(JsonNode container) {
        return Stream.of("limit", "request").flatMap(bound -> {
            JsonNode amounts = container.at("/resources/" + bound + "s");
            String of = " " + bound + " of container " + Json.text(container, "/name");
            return Stream.of(
                            tooFewBytes("The memory" + of, amounts.path("memory")),
                            tooFewBytes("The ephemeral-storage" + of, amounts.path("ephemeral-storage")),
                            tooManyCores("The cpu" + of, amounts.path("cpu")))
                    .flatMap(mistakes -> mistakes);
        });
    }

    private static Stream<String> tooFewBytes(String subject, JsonNode quantity) {
        return Quantities.of(quantity).stream()
                .filter(bytes -> bytes.signum() > 0 && bytes.compareTo(LEAST_BYTES) < 0)
                .map(bytes -> "%s is %s, which means %s bytes. Write Mi for mebibytes or Gi for gibibytes"
                        .formatted(subject, quantity.asString(), bytes.toPlainString()));
    }

    private static Stream<String> tooManyCores(String subject, JsonNode quantity) {
        return Quantities.of(quantity).stream()
                .filter(cores -> cores.compareTo(TOO_MANY_CORES) >= 0)
                .map(cores -> "%s is %s, which means %s cores. Write m for thousandths of a core"
                        .formatted(subject, quantity.asString(), cores.toPlainString()));
    }
}
