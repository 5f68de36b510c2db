package dev.warrener.api.crd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.api.cluster.ClusterSpec;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Compares the RabbitmqCluster CRD with upstream's, keyword by keyword. */
class UpstreamSchemaTest {
    private static final String SCHEMA = "/spec/versions/0/schema/openAPIV3Schema";

    private static final List<String> OUR_ADDITIONS = List.of(
            "spec has default {}, not none",
            "spec.deletionProtection is added",
            "spec.disruptionBudget is added",
            "spec.networkPolicy is added",
            "spec.persistence.replaceVolumes is added",
            "spec.service.ports is added",
            "spec.tls.interNode is added",
            "status.operations is added",
            "spec.restore is added",
            "spec.override.statefulSet.spec.replicas has x-kubernetes-validations 1, not 0",
            "spec.replicas has x-kubernetes-validations 1, not 0",
            "spec.rollout is added",
            "spec.scaling is added",
            "spec.service.nodePorts is added",
            "spec.tenants is added",
            "status.version is added",
            "status.conditions[].observedGeneration is added",
            "status.readyReplicas is added",
            "status.refusals is added",
            "status.replicas is added",
            "status.restore is added",
            "status.selector is added",
            "status.volumeMove is added");

    /** Here we follow what Kubernetes says of its own types. None of it changes which manifests are valid. */
    private static final List<String> AS_IN_KUBERNETES = List.of(
            "AzureDiskVolumeSource.cachingMode has default \"ReadWrite\", not none",
            "AzureDiskVolumeSource.kind has default \"Shared\", not none",
            "EnvFromSource.configMapRef has x-kubernetes-map-type none, not \"atomic\"",
            "EnvFromSource.secretRef has x-kubernetes-map-type none, not \"atomic\"",
            "Volume.configMap has x-kubernetes-map-type none, not \"atomic\"",
            "VolumeProjection.configMap has x-kubernetes-map-type none, not \"atomic\"",
            "VolumeProjection.secret has x-kubernetes-map-type none, not \"atomic\"",
            "ObjectMeta.annotations is added",
            "ObjectMeta.labels is added");

    /** fabric8 models a later Kubernetes release than upstream's CRD does. */
    private static final List<String> NEWER_KUBERNETES = List.of(
            "ClusterTrustBundleProjection.user is added",
            "ConfigMapVolumeSource.defaultUser is added",
            "DownwardAPIVolumeFile.user is added",
            "DownwardAPIVolumeSource.defaultUser is added",
            "EmptyDirVolumeSource.mode is added",
            "GRPCAction.mode is added",
            "HTTPGetAction.protocol is added",
            "KeyToPath.user is added",
            "PodCertificateProjection.user is added",
            "PodSpec.evictionResponders is added",
            "ProjectedVolumeSource.defaultUser is added",
            "SecretVolumeSource.defaultUser is added",
            "ServiceAccountTokenProjection.user is added",
            "VolumeMount.bindMountOptions is added");

    private final JsonNode ours = Kinds.CLUSTER.definition();
    private final JsonNode theirs = Upstream.definition(Kinds.CLUSTER);

    @Test
    void theSchemasDifferOnlyWhereListed() {
        var listed = Stream.of(OUR_ADDITIONS, AS_IN_KUBERNETES, NEWER_KUBERNETES)
                .flatMap(List::stream)
                .toList();

        assertThat(SchemaDifferences.between(ours.requiredAt(SCHEMA), theirs.requiredAt(SCHEMA)))
                .containsExactlyInAnyOrderElementsOf(listed);
    }

    @Test
    void namesAndColumnsCarryOver() {
        for (var same : List.of("/metadata/name", "/spec/names", "/spec/scope", "/spec/versions/0/name")) {
            assertThat(ours.requiredAt(same)).isEqualTo(theirs.requiredAt(same));
        }
        var columns = "/spec/versions/0/additionalPrinterColumns";
        assertThat(ours.requiredAt(columns).values())
                .containsAll(theirs.requiredAt(columns).values());
    }

    @Test
    void theQuantityPatternsAcceptTheSameStrings() {
        var pattern = SCHEMA + "/properties/spec/properties/persistence/properties/storage/pattern";
        var ourPattern = Pattern.compile(ours.requiredAt(pattern).asString()).asPredicate();
        var theirPattern =
                Pattern.compile(theirs.requiredAt(pattern).asString()).asPredicate();

        var candidates = Stream.concat(stringsOf("1.+-eEiKm", 6), stringsOf("09numkKMGTPEigbB ", 3));

        assertThat(candidates.filter(text -> ourPattern.test(text) != theirPattern.test(text)))
                .isEmpty();
    }

    @Test
    void everyExampleBindsWithNoUnknownField() throws IOException {
        var strict = JsonMapper.builder()
                .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .build();

        assertThat(Upstream.examples(Kinds.CLUSTER)).isNotEmpty().allSatisfy((name, example) -> {
            var spec = strict.treeToValue(example.withObjectProperty("spec"), ClusterSpec.class);
            assertThat(spec.replicas()).isEqualTo(example.at("/spec/replicas").asInt(1));
        });
    }

    private static Stream<String> stringsOf(String alphabet, int maxLength) {
        if (maxLength == 0) {
            return Stream.of("");
        }
        var longer = stringsOf(alphabet, maxLength - 1)
                .flatMap(rest -> alphabet.chars().mapToObj(first -> (char) first + rest));
        return Stream.concat(Stream.of(""), longer);
    }
}
