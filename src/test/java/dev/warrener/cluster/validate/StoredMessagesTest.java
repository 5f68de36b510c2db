package dev.warrener.cluster.validate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.kube.Json;
import org.junit.jupiter.api.Test;

/** The operator reads these sentences back from a status that an earlier release may have written. */
class StoredMessagesTest {
    @Test
    void thoseOfAHeldImage() {
        HeldImage held = new HeldImage("mq:4.3.0", Fixtures.snapshot(Fixtures.cluster(Json.object(), Json.object())));

        assertThat(held.blocked("why").message())
                .isEqualTo("why. To go ahead regardless, set the annotation warrener.dev/force-image to mq:4.3.0");
        assertThat(held.checking().message())
                .isEqualTo("The upgrade to mq:4.3.0 waits until the brokers have said which features they use");
    }

    @Test
    void thoseOfARefusedPlugin() {
        assertThat(PluginGate.lacks("mine"))
                .isEqualTo("the brokers have no plugin named mine. Correct the name, or use an image that has it");
        assertThat(PluginGate.unasked("mine"))
                .isEqualTo("a broker could not be asked whether it has the plugin mine: ");
    }
}
