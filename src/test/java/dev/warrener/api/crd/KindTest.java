package dev.warrener.api.crd;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.warrener.api.Schema.Defaulted;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.Required;
import dev.warrener.api.Schema.Rule;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** The parts of the generator that RabbitmqCluster does not use. */
class KindTest {
    enum AckMode {
        @JsonProperty("on-confirm")
        ON_CONFIRM,
        @JsonProperty("no-ack")
        NO_ACK
    }

    @Rule(rule = "has(self.name)", message = "first")
    @Rule(rule = "has(self.ackMode)", message = "second")
    record SampleSpec(
            @Doc("Name.") @Required @Rule(rule = "self == oldSelf", message = "immutable")
            String name,

            @Doc("Mode.") @Defaulted AckMode ackMode,
            @Doc("Anything.") ObjectNode arguments) {

        SampleSpec {
            ackMode = requireNonNullElse(ackMode, AckMode.ON_CONFIRM);
        }
    }

    record Undocumented(String name) {}

    record DefaultedToNothing(@Doc("Name.") @Defaulted String name) {}

    @Test
    void rulesEnumsAndFreeFormJsonReachTheSchema() {
        assertThat(RecordSchemas.of(SampleSpec.class)).isEqualTo(Trees.YAML.readTree("""
                type: object
                required: [name]
                x-kubernetes-validations:
                  - {rule: has(self.name), message: first}
                  - {rule: has(self.ackMode), message: second}
                properties:
                  name:
                    description: Name.
                    type: string
                    x-kubernetes-validations: [{rule: self == oldSelf, message: immutable}]
                  ackMode: {description: Mode., type: string, enum: [on-confirm, no-ack], default: on-confirm}
                  arguments: {description: Anything., type: object, x-kubernetes-preserve-unknown-fields: true}
                """));
    }

    @Test
    void aPlainKindHasOnlyAStatusSubresource() {
        var definition = Kind.of("Sample", "samples", "v1", SampleSpec.class, SampleSpec.class)
                .definition();

        assertThat(definition.at("/spec/names").propertyNames())
                .containsOnly("kind", "listKind", "plural", "singular", "categories");
        assertThat(definition.at("/spec/versions/0/subresources").propertyNames())
                .containsOnly("status");
    }

    @Test
    void aMistakeInARecordIsNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RecordSchemas.of(Undocumented.class))
                .withMessageContaining("Undocumented.name");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RecordSchemas.of(DefaultedToNothing.class))
                .withMessageContaining("DefaultedToNothing.name");
    }
}
