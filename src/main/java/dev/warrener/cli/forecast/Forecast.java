package dev.warrener.cli.forecast;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.warrener.api.Refusal;
import dev.warrener.cli.redact.Redaction;
import dev.warrener.kube.Ref;
import dev.warrener.topology.model.ObjectKey;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What would become of one resource. Everything in it may be printed.
 *
 * @param fields how the resource itself would change
 * @param objects the children that the operator would write
 * @param deferred a change of the pod template that waits for the next restart
 * @param afterwards what the operator would go on to do, or wait for, which takes the running brokers
 * @param notes what this forecast had to assume
 * @param broker what would happen in the broker, for a topology resource
 */
@JsonInclude(JsonInclude.Include.NON_ABSENT)
public record Forecast(
        String kind,
        String namespace,
        String name,
        Effect effect,
        List<FieldChange> fields,
        List<ObjectChange> objects,
        Optional<Restart> restart,
        Optional<String> deferred,
        List<Refusal> refusals,
        List<String> warnings,
        List<String> afterwards,
        List<String> notes,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<BrokerChange> broker) {

    /** What happens to an object. */
    public enum Effect {
        CREATE,
        UPDATE,
        REPLACE,
        DELETE,
        NONE,
        /** The API server would not store it. */
        REJECT;

        @JsonValue
        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A child that would be written. One that is created comes whole, and any other with its changed fields. */
    @JsonInclude(JsonInclude.Include.NON_ABSENT)
    public record ObjectChange(
            Effect effect,
            String kind,
            String name,
            String reason,
            List<FieldChange> fields,
            Optional<JsonNode> object) {}

    /**
     * An object in the broker.
     *
     * @param detail how it differs, or why it stays; or ""
     * @param messages how many a deletion would take, if the broker has counted them
     * @param uncounted whether a deletion may take messages that could not be counted
     */
    @JsonInclude(JsonInclude.Include.NON_ABSENT)
    public record BrokerChange(
            Effect effect,
            String object,
            String detail,
            Optional<Long> messages,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean uncounted) {
        static BrokerChange of(Effect effect, ObjectKey object, String detail) {
            return new BrokerChange(effect, object.toString(), Redaction.message(detail), Optional.empty(), false);
        }
    }

    /** The pods that would be outdated. If they are held, they restart only once that is lifted. */
    public record Restart(List<String> pods, String reason, boolean held) {}

    public boolean restartsPods() {
        return restart.filter(found -> !found.held()).isPresent();
    }

    public Forecast withWarnings(List<String> more) {
        List<String> all = Stream.concat(warnings.stream(), more.stream()).toList();
        return new Forecast(
                kind,
                namespace,
                name,
                effect,
                fields,
                objects,
                restart,
                deferred,
                refusals,
                all,
                afterwards,
                notes,
                broker);
    }

    Forecast with(Findings found) {
        return new Forecast(
                kind,
                namespace,
                name,
                effect,
                fields,
                objects,
                restart,
                deferred,
                joined(refusals, found.refusals),
                warnings,
                joined(afterwards, found.afterwards),
                joined(notes, found.notes),
                joined(broker, found.changes));
    }

    public boolean mayLoseMessages() {
        return messagesLost() > 0 || broker.stream().anyMatch(BrokerChange::uncounted);
    }

    public long messagesLost() {
        return broker.stream()
                .flatMap(change -> change.messages().stream())
                .mapToLong(Long::longValue)
                .sum();
    }

    private static <T> List<T> joined(List<T> first, Collection<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    static Forecast withoutChildren(
            Ref ref, Effect effect, List<FieldChange> fields, List<Refusal> refusals, List<String> notes) {
        return new Forecast(
                ref.kind().name(),
                ref.namespace(),
                ref.name(),
                effect,
                fields,
                List.of(),
                Optional.empty(),
                Optional.empty(),
                refusals,
                List.of(),
                List.of(),
                notes,
                List.of());
    }
}
