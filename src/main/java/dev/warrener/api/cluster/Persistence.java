package dev.warrener.api.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Defaulted;
import dev.warrener.api.Schema.Doc;
import io.fabric8.kubernetes.api.model.Quantity;
import org.jspecify.annotations.Nullable;

/** {@code spec.persistence}. */
public record Persistence(
        @Doc("The size of each node's volume. It can grow if the storage class allows expansion, and shrinks only"
                + " with `replaceVolumes`. With 0 there are no claims, and a node's data goes with its pod.")
        @Defaulted
        Quantity storage,

        @Doc("The storage class of the claims; when absent, the Kubernetes cluster's default, and when empty, no"
                + " class. A change after creation needs `replaceVolumes`.")
        @Nullable
        String storageClassName,

        @Doc("The volume that holds the data when `storage` is 0.")
        EmptyDir emptyDir,

        @Doc("Carry out a smaller size or another storage class, also in the override's claim templates, by copying"
                + " each node's data to a new volume. The nodes stop for that, one at a time.")
        @Nullable
        Boolean replaceVolumes) {

    public static final String DEFAULT_STORAGE = "10Gi";

    static final Persistence DEFAULT = new Persistence(new Quantity(DEFAULT_STORAGE), null, EmptyDir.DEFAULT);

    // storageClassName keeps "": to Kubernetes that asks for a volume with no class, not for the default class.
    public Persistence {
        storage = requireNonNullElse(storage, new Quantity(DEFAULT_STORAGE));
        emptyDir = requireNonNullElse(emptyDir, EmptyDir.DEFAULT);
    }

    public Persistence(Quantity storage, @Nullable String storageClassName, EmptyDir emptyDir) {
        this(storage, storageClassName, emptyDir, null);
    }

    public record EmptyDir(
            @Doc("`Memory` for a tmpfs; when absent, the node's disk.") @Nullable
            String medium,

            @Doc("The most that the volume may hold.") @Nullable
            Quantity sizeLimit) {

        static final EmptyDir DEFAULT = new EmptyDir(null, null);

        public EmptyDir {
            medium = Absent.ifEmpty(medium);
        }
    }
}
