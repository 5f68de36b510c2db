package dev.warrener.pipeline;

/**
 * Why a key should run.
 *
 * @param kind the sort of thing that changed; it labels a metric, so there must be few of them
 */
public record Trigger(String kind, String name, String change) {
    /** A run that an earlier one asked for. */
    static final Trigger TIMER = new Trigger("Timer", "", "due");

    static final Trigger RETRY = new Trigger("Retry", "", "after a failure");

    @Override
    public String toString() {
        return name.isEmpty() ? kind + " " + change : kind + "/" + name + " " + change;
    }
}
