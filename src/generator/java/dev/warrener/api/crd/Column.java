package dev.warrener.api.crd;

import com.fasterxml.jackson.annotation.JsonInclude;

/** A column of {@code kubectl get}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
record Column(String name, String type, String jsonPath, Integer priority) {
    static final Column AGE = of("Age", "date", ".metadata.creationTimestamp");

    static Column of(String name, String type, String jsonPath) {
        return new Column(name, type, jsonPath, null);
    }

    static Column condition(String name, String conditionType, String field) {
        return of(name, "string", ".status.conditions[?(@.type == '" + conditionType + "')]." + field);
    }

    /** Shown only with {@code -o wide}. */
    Column wide() {
        return new Column(name, type, jsonPath, 1);
    }
}
