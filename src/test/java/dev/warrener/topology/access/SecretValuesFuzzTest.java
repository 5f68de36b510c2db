package dev.warrener.topology.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.broker.Certificates;
import dev.warrener.kube.SecretData;
import dev.warrener.testing.Cost;
import dev.warrener.testing.Fuzzing;
import dev.warrener.testing.Mutant;
import dev.warrener.topology.Samples;
import dev.warrener.topology.model.CommaList;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.Resource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** All of this is read on the one thread that serves every namespace. */
class SecretValuesFuzzTest extends Fuzzing {
    private static final String PASSWORD = "hunter2";
    private static final String AMQP = "amqp://user:hunter2@a.example/%2f, amqps://b.example?verify=verify_peer";
    private static final Map<String, String> CONNECTION = Map.of(
            "uri", "https://user:hunter2@mq.shop.svc.cluster.local:15671/prefix/api/",
            "username", "user",
            "password", PASSWORD,
            "default_user.conf", "default_user = user\ndefault_pass = 'hunter2'\n");
    private static final Resource FEDERATION = Samples.resource("Federation", "", "name: f, uriSecret: {name: s}");
    private static final Resource USER = Samples.resource("User", "", "importCredentialsSecret: {name: s}");

    private record Case(Resource resource, Map<String, String> secret) {
        @Override
        public String toString() {
            return resource.ref().kind().name();
        }
    }

    private static final List<Case> CASES = List.of(
            new Case(FEDERATION, Map.of("uri", AMQP)),
            new Case(
                    Samples.resource("Shovel", "", "name: s, uriSecret: {name: s}"),
                    Map.of("srcUri", AMQP, "destUri", AMQP)),
            new Case(USER, Map.of("username", "user", "password", PASSWORD)),
            new Case(USER, Map.of("username", "user", "passwordHash", "A".repeat(48))),
            new Case(
                    Samples.resource("SchemaReplication", "", "upstreamSecret: {name: s}"),
                    Map.of("username", "user", "password", PASSWORD, "endpoints", "a:5672, b:5672")));

    @Property(seed = "1", tries = 3 * TRIES)
    void aConnectionSecret(@ForAll("mutants") Mutant mutant) {
        Map<String, String> values = spoilt(mutant, CONNECTION);
        if (mutant.oneIn(2)) {
            values.remove("username");
        }

        survives(mutant, () -> connect(values));
    }

    @Property(seed = "1", tries = 3 * TRIES)
    void aSecretThatAResourceNames(@ForAll("mutants") Mutant mutant) {
        Case chosen = mutant.named(CASES);
        Map<String, String> values = spoilt(mutant, chosen.secret());

        survives(mutant, () -> declare(chosen.resource(), values));
    }

    @Property(seed = "1", tries = TRIES)
    void listsPathsAndCertificates(@ForAll("mutants") Mutant mutant) {
        String namespaces = mutant.text("shop, billing");
        String path = mutant.text("secret/data/shop/user");
        String pem = mutant.text("-----BEGIN CERTIFICATE-----\nMIIBszCCAVmgAwIBAgIU\n-----END CERTIFICATE-----\n");

        survives(mutant, () -> {
            assertThat(CommaList.of(namespaces)).noneMatch(String::isBlank);
            assertThat(VaultPaths.parse("shop=other").allows("shop", path)).isFalse();
            assertThat(Certificates.validName(pem, "mq")).isEmpty();
        });
    }

    /** A pattern for the end of a text is tried from each character of such a run, unless it is written with care. */
    @Example
    void aLongRunInTheMiddleCostsNoMoreThanItsLength() {
        int length = 200_000;
        Cost.isCapped(() -> connect(Map.of("uri", "http://a" + "/".repeat(length) + "b")));
        Cost.isCapped(() -> VaultPaths.segments("a" + "/".repeat(length) + "b"));
        Cost.isCapped(() -> declare(FEDERATION, Map.of("uri", "amqp://a" + ",".repeat(length) + "b")));
        Cost.isCapped(() -> declare(USER, Map.of("username", "a", "password", "a" + "\n".repeat(length) + "b")));
    }

    private static Map<String, String> spoilt(Mutant mutant, Map<String, String> valid) {
        Map<String, String> values = new HashMap<>(valid);
        values.compute(mutant.named(List.copyOf(new TreeSet<>(valid.keySet()))), (key, text) -> mutant.text(text));
        return values;
    }

    private static void connect(Map<String, String> values) {
        ConnectionSecret secret = new ConnectionSecret("shop", "s", new SecretData(values));
        givesAValueOrARefusal(() -> {
            assertThat(secret.uri().host()).isNotEmpty();
            assertThat(secret.endpoint().port()).isBetween(0, 65_535);
        });
    }

    private static void declare(Resource resource, Map<String, String> values) {
        givesAValueOrARefusal(
                () -> assertThat(Samples.declare(resource, values).inputs()).isNotEmpty());
    }

    private static void givesAValueOrARefusal(Runnable reader) {
        try {
            reader.run();
        } catch (Problem refusal) {
            assertThat(Problem.stateOf(refusal).message()).isNotBlank().doesNotContain(PASSWORD);
        }
    }
}
