package dev.warrener.cli.input;

import dev.warrener.cli.lint.Lint;
import dev.warrener.cli.lint.Spelling;
import dev.warrener.cli.lint.Violation;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Tells our resources from the other objects of an input, and checks them. */
final class Classifier {
    private static final String GROUP = "rabbitmq.com";
    private static final List<Kind> RELATED_KINDS = List.of(Kind.SECRET, Kind.DISRUPTION_BUDGET);

    private final Documents documents;
    private final Input.Namespace namespace;
    private final List<Mistake> mistakes;
    private final Map<Ref, Input.Resource> resources = new LinkedHashMap<>();
    private final Map<Ref, ObjectNode> relatedObjects = new HashMap<>();
    private final Set<String> namespaces = new HashSet<>();
    private int others;

    Classifier(Documents documents, Input.Namespace namespace) {
        this.documents = documents;
        this.namespace = namespace;
        mistakes = documents.mistakes;
    }

    Input classify() {
        documents.objects.forEach(this::classify);
        mistakes.sort(Comparator.comparing(Mistake::file).thenComparing(Mistake::line));
        return new Input(
                List.copyOf(resources.values()), relatedObjects, namespaces, others, mistakes, documents.warnings);
    }

    private void classify(Document document) {
        for (String field : List.of("apiVersion", "kind")) {
            if (document.text("/" + field).isEmpty()) {
                mistakes.add(document.mistake(field, "is required"));
                return;
            }
        }
        String kind = document.text("/kind");
        String group = document.text("/apiVersion").replaceFirst("/.*", "");
        Optional<Kind> ours = Schemas.KINDS.stream()
                .filter(known -> known.name().equals(kind))
                .findFirst();
        // Other groups have a Queue or a Binding of their own, and some have a name much like ours.
        boolean groupIsMistyped =
                ours.isPresent() && Spelling.closest(group, List.of(GROUP)).isPresent();
        if (!group.equals(GROUP) && !groupIsMistyped && !kind.equals(Kind.RABBITMQ_CLUSTER.name())) {
            other(document);
            return;
        }
        if (ours.isEmpty()) {
            List<String> names = Schemas.KINDS.stream().map(Kind::name).toList();
            mistakes.add(document.mistake("kind", GROUP + " has no such kind" + Spelling.hint(kind, names)));
        } else if (!is(document, ours.get())) {
            mistakes.add(document.mistake("apiVersion", "must be " + ours.get().apiVersion()));
        } else {
            resource(document, ours.get());
        }
    }

    private void resource(Document document, Kind kind) {
        if (!isWithinLimits(document, document.excessAs(kind))) {
            return;
        }
        int before = mistakes.size();
        ObjectNode completed = SchemaCheck.complete(document, Schemas.of(kind), mistakes);
        Ref ref = refOf(document, kind);
        if (namespace.askedFor() && !ref.namespace().equals(namespace.name())) {
            mistakes.add(document.mistake("metadata.namespace", "differs from -n " + namespace.name()));
        }
        if (mistakes.size() > before) {
            return;
        }
        completed.withObjectProperty("metadata").put("namespace", ref.namespace());
        List<Mistake> warnings = new ArrayList<>();
        for (Violation violation : Lint.check(kind, completed.path("spec"))) {
            (violation.certain() ? mistakes : warnings).add(document.mistake(violation.field(), violation.message()));
        }
        if (mistakes.size() > before) {
            documents.warnings.addAll(warnings);
        } else if (isWithinLimits(document, ExceededLimit.of(kind, completed))) {
            add(new Input.Resource(ref, document, completed, warnings));
        }
    }

    private void add(Input.Resource resource) {
        if (resources.put(resource.ref(), resource) != null) {
            documents.warnings.add(resource.document()
                    .mistake("", resource.ref() + " is in the input again, and only its last form is planned"));
        }
    }

    private boolean isWithinLimits(Document document, Optional<ExceededLimit> excess) {
        excess.ifPresent(found -> mistakes.add(document.mistake(found.field(), found.message())));
        return excess.isEmpty();
    }

    private void other(Document document) {
        others++;
        if (is(document, Kind.NAMESPACE)) {
            namespaces.add(document.text("/metadata/name"));
        }
        for (Kind kind : RELATED_KINDS) {
            boolean counts = is(document, kind)
                    && isWithinLimits(document, document.excessAs(kind))
                    && (!kind.equals(Kind.SECRET) || hasValidValues(document))
                    && !document.text("/metadata/name").isEmpty();
            if (counts) {
                relatedObjects.put(refOf(document, kind), document.object());
            }
        }
    }

    private boolean hasValidValues(Document secret) {
        int before = mistakes.size();
        for (String section : List.of("data", "stringData")) {
            JsonNode values = secret.object().path(section);
            if (!values.isObject() && !values.isMissingNode() && !values.isNull()) {
                mistakes.add(secret.mistake(section, "must be a map"));
            }
            for (Map.Entry<String, JsonNode> entry : values.properties()) {
                String field = section + "." + entry.getKey();
                JsonNode value = entry.getValue();
                if (!entry.getKey().matches("[-.\\w]+")) {
                    mistakes.add(secret.badKey(section, entry.getKey(), "is not one that a Secret may have"));
                } else if (!value.isString() && !value.isNull()) {
                    mistakes.add(secret.mistake(field, "must be text. Put it in quotes"));
                } else if (section.equals("data") && !isBase64(value.asString(""))) {
                    mistakes.add(secret.mistake(field, "must be base64. Plain text goes under stringData"));
                }
            }
        }
        return mistakes.size() == before;
    }

    private static boolean isBase64(String text) {
        String joined = text.replaceAll("[\\r\\n]", "");
        return joined.length() % 4 == 0 && joined.matches("[A-Za-z0-9+/]*+={0,2}");
    }

    private Ref refOf(Document document, Kind kind) {
        String own = document.text("/metadata/namespace");
        return kind.ref(own.isEmpty() ? namespace.name() : own, document.text("/metadata/name"));
    }

    private static boolean is(Document document, Kind kind) {
        return document.text("/kind").equals(kind.name())
                && document.text("/apiVersion").equals(kind.apiVersion());
    }
}
