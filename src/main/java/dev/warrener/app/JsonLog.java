package dev.warrener.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.encoder.JsonEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.Subject;
import dev.warrener.topology.model.Resource;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes one JSON object a line. The first argument that is a Kubernetes object gives the fields that say which. */
final class JsonLog extends JsonEncoder {

    JsonLog() {
        setWithFormattedMessage(true);
        setWithMessage(false);
        setWithArguments(false);
        setWithContext(false);
        setWithSequenceNumber(false);
        setWithNanoseconds(false);
        setWithMDC(false);
    }

    @Override
    protected void appendCustomFields(StringBuilder line, ILoggingEvent event) {
        Stream.ofNullable(event.getArgumentArray())
                .flatMap(Stream::of)
                .flatMap(argument -> refOf(argument).stream())
                .findFirst()
                .ifPresent(ref -> {
                    append(line, "namespace", ref.namespace());
                    append(line, "kind", ref.kind().name());
                    append(line, "name", ref.name());
                });
    }

    private static void append(StringBuilder line, String field, String value) {
        line.append(",\"").append(field).append("\":").append(new String(Json.bytes(value), UTF_8));
    }

    private static Optional<Ref> refOf(@Nullable Object argument) {
        if (argument instanceof KubeObject object) {
            return Optional.of(object.ref());
        }
        if (argument instanceof Subject subject) {
            return Optional.of(subject.ref());
        }
        if (argument instanceof Resource resource) {
            return Optional.of(resource.ref());
        }
        return argument instanceof Ref ref ? Optional.of(ref) : Optional.empty();
    }
}
