package dev.warrener.api.crd;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.node.ObjectNode;

/** A namespaced kind with one version and a status subresource. */
record Kind(
        String name,
        String plural,
        String apiVersion,
        Class<? extends Record> spec,
        Class<? extends Record> status,
        List<String> shortNames,
        boolean scalable,
        List<Column> columns) {

    static final String GROUP = "rabbitmq.com";

    static Kind ofOurs(String name, String plural, Class<? extends Record> spec, Class<? extends Record> status) {
        return new Kind(name, plural, "warrener.dev/v1alpha1", spec, status, List.of(), false, List.of());
    }

    static Kind of(
            String name, String plural, String version, Class<? extends Record> spec, Class<? extends Record> status) {
        return new Kind(name, plural, GROUP + "/" + version, spec, status, List.of(), false, List.of());
    }

    Kind withShortNames(String... names) {
        return new Kind(name, plural, apiVersion, spec, status, List.of(names), scalable, columns);
    }

    Kind withScale() {
        return new Kind(name, plural, apiVersion, spec, status, shortNames, true, columns);
    }

    Kind withColumns(Column... shown) {
        return new Kind(name, plural, apiVersion, spec, status, shortNames, scalable, List.of(shown));
    }

    String group() {
        return apiVersion.substring(0, apiVersion.indexOf('/'));
    }

    String version() {
        return apiVersion.substring(apiVersion.indexOf('/') + 1);
    }

    Path file() {
        return Path.of("k8s/crds", group() + "_" + plural + ".yaml");
    }

    ObjectNode definition() {
        var crd = Trees.object().put("apiVersion", "apiextensions.k8s.io/v1").put("kind", "CustomResourceDefinition");
        crd.putObject("metadata").put("name", plural + "." + group());
        var body = crd.putObject("spec").put("group", group()).put("scope", "Namespaced");
        body.set("names", names());
        body.putArray("versions").add(servedVersion());
        return crd;
    }

    ObjectNode schema() {
        var schema = Trees.typed("object");
        var properties = schema.putObject("properties");
        properties.set("apiVersion", Trees.typed("string"));
        properties.set("kind", Trees.typed("string"));
        properties.set("metadata", Trees.typed("object"));
        properties.set("spec", RecordSchemas.of(spec));
        properties.set("status", RecordSchemas.of(status));
        EditRules.addTo(schema, spec);
        if (!group().equals(GROUP)) {
            schema.putArray("required").add("spec");
        }
        if (scalable) {
            // Reading the scale of a resource that has no spec, and so no default replica count, is a server error.
            properties.withObjectProperty("spec").putObject("default");
        }
        return schema;
    }

    private ObjectNode names() {
        var names = Trees.object()
                .put("kind", name)
                .put("listKind", name + "List")
                .put("plural", plural)
                .put("singular", name.toLowerCase(Locale.ROOT));
        Trees.putUnlessEmpty(names, "shortNames", shortNames);
        names.putArray("categories").add("rabbitmq");
        return names;
    }

    private ObjectNode servedVersion() {
        var served = Trees.object().put("name", version()).put("served", true).put("storage", true);
        var subresources = served.putObject("subresources");
        subresources.putObject("status");
        if (scalable) {
            subresources
                    .putObject("scale")
                    .put("specReplicasPath", ".spec.replicas")
                    .put("statusReplicasPath", ".status.replicas")
                    .put("labelSelectorPath", ".status.selector");
        }
        Trees.putUnlessEmpty(served, "additionalPrinterColumns", columns);
        served.putObject("schema").set("openAPIV3Schema", schema());
        return served;
    }
}
