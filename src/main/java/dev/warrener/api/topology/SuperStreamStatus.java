package dev.warrener.api.topology;

import dev.warrener.api.Condition;
import dev.warrener.api.Schema.Doc;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Doc("What the operator last observed.")
public record SuperStreamStatus(
        @Doc("`Ready`, and while that is false, `Reconciling` or `Stalled` with the cause.")
        List<Condition> conditions,

        @Doc("The `metadata.generation` that this status describes.") @Nullable
        Long observedGeneration,

        @Doc("The names of the partitions' streams.") List<String> partitions) {}
