package dev.warrener.cluster.template;

import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.PodTemplates;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.kube.Json;
import dev.warrener.kube.Quantities;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Finds an amount that Kubernetes accepts, but that nobody can have meant. */
final class QuantityMistakes {
    private static final BigDecimal LEAST_BYTES = BigDecimal.valueOf(64 * 1024);
    private static final BigDecimal TOO_MANY_CORES = BigDecimal.valueOf(100);

    static Optional<StatusReason> mistakeIn(ClusterModel model, JsonNode template) {
        JsonNode pod = template.path("spec");
        List<String> found = new ArrayList<>();
        PodTemplates.containersOf(pod).values().forEach(list -> list.forEach(each -> checkContainer(found, each)));
        for (JsonNode claim : ClaimTemplates.of(model)) {
            checkBytes(found, "The size of volume " + ClaimTemplates.nameOf(claim), claim.at(ClaimTemplates.SIZE));
        }
        for (JsonNode volume : pod.path("volumes")) {
            checkBytes(
                    found, "The sizeLimit of volume " + Json.text(volume, "/name"), volume.at("/emptyDir/sizeLimit"));
        }
        return found.stream().findFirst().map(mistake -> new StatusReason("UnlikelyQuantity", mistake));
    }

    private static void checkContainer(List<String> found, JsonNode container) {
        for (String bound : List.of("limit", "request")) {
            JsonNode amounts = container.at("/resources/" + bound + "s");
            String of = " " + bound + " of container " + Json.text(container, "/name");
            checkBytes(found, "The memory" + of, amounts.path("memory"));
            checkBytes(found, "The ephemeral-storage" + of, amounts.path("ephemeral-storage"));
            BigDecimal cores = Quantities.of(amounts.path("cpu")).orElse(BigDecimal.ZERO);
            if (cores.compareTo(TOO_MANY_CORES) >= 0) {
                String message = "The cpu%s is %s, which means %s cores. Write m for thousandths of a core";
                found.add(message.formatted(of, amounts.path("cpu").asString(), cores.toPlainString()));
            }
        }
    }

    private static void checkBytes(List<String> found, String subject, JsonNode quantity) {
        BigDecimal bytes = Quantities.of(quantity).orElse(BigDecimal.ZERO);
        if (bytes.signum() > 0 && bytes.compareTo(LEAST_BYTES) < 0) {
            String message = "%s is %s, which means %s bytes. Write Mi for mebibytes or Gi for gibibytes";
            found.add(message.formatted(subject, quantity.asString(), bytes.toPlainString()));
        }
    }
}
