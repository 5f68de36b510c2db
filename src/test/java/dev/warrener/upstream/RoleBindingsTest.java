package dev.warrener.upstream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Kind;
import dev.warrener.testing.Manifests;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoleBindingsTest {
    private static final String ACCOUNT = "kind: ServiceAccount, name: a, namespace: home";

    private final RoleBindings bindings = new RoleBindings(Set.of("home"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            kind: ServiceAccount, name: a, namespace: home     | true
            kind: User, name: 'system:serviceaccount:home:a'   | true
            kind: Group, name: 'system:serviceaccounts:home'   | true
            kind: Group, name: 'system:serviceaccounts'        | true
            kind: Group, name: 'system:authenticated'          | true
            kind: ServiceAccount, name: home                   | false
            kind: User, name: home                             | false
            kind: Group, name: 'system:serviceaccounts:homely' | false
            """)
    void aSubjectStandsForTheAccountsOfANamespace(String subject, boolean counts) {
        bind("shop", "role", subject);

        RoleBindings.Grant grant = new RoleBindings.Grant("shop", Kind.ROLE.ref("shop", "role"));
        assertThat(bindings.holders()).isEqualTo(counts ? Map.of(grant, Set.of("home")) : Map.of());
    }

    @Test
    void aFloodOfBindingsIsHeldAgainstItsOwnNamespaceAlone() {
        for (int number = 0; number < 100; number++) {
            bind("home", "role-" + number, ACCOUNT);
            bind("flood", "role-" + number, ACCOUNT);
        }
        bind("long", "r".repeat(2_000), ACCOUNT);
        bind("shop", "role", ACCOUNT);

        assertThat(bindings.holders()).hasSize(RoleBindings.MOST_ROLES_OF_A_NAMESPACE + 1);
        assertThat(bindings.unexamined()).containsOnlyKeys("flood", "long");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            apiGroups: [rabbitmq.com], resources: [queues/status], verbs: [get, update]              | true
            apiGroups: ['*'], resources: ['*'], verbs: ['*']                                         | true
            apiGroups: [rabbitmq.com], resources: ['*/status'], verbs: [patch]                       | true
            apiGroups: ['*'], resources: ['*'], verbs: [get, list, watch]                            | false
            apiGroups: [rabbitmq.com], resources: [queues, rabbitmqclusters/status], verbs: [update] | false
            apiGroups: [apps], resources: ['*'], verbs: ['*']                                        | false
            apiGroups: ['*'], resources: ['*'], verbs: ['*'], resourceNames: [one]                   | false
            """)
    void onlyTheRightToWriteAStatusMakesAnOperator(String rule, boolean allows) {
        assertThat(RoleBindings.allowsStatusOf("queues", Manifests.parseOne("rules: [{" + rule + "}]")))
                .isEqualTo(allows);
    }

    private void bind(String namespace, String role, String subject) {
        bindings.add(Manifests.parseOne("{metadata: {namespace: %s}, roleRef: {kind: Role, name: %s}, subjects: [{%s}]}"
                .formatted(namespace, role, subject)));
    }
}
