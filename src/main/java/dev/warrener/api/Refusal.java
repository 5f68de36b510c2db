package dev.warrener.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.Required;

/** A field of the spec that the operator does not apply. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Refusal(
        @Doc("The path of the field, such as `spec.persistence.storage`.") @Required
        String field,

        @Doc("The cause, as a fixed word for programs to match.") @Required
        String reason,

        @Doc("What is wrong with the value, and what to do about it.") @Required
        String message) {}
