package dev.warrener.kube;

/** An object that a log line is about, for a line that leaves the kind out of its text. */
public record Subject(Ref ref) {

    @Override
    public String toString() {
        return ref.namespace() + "/" + ref.name();
    }
}
