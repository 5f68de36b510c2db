package dev.warrener.broker;

/** A broker could not be reached or did not do as asked. The message is fit for a status. */
public final class BrokerException extends RuntimeException {
    /** The failures that callers tell apart. */
    public enum Fault {
        /** The pod is there, but nothing listens on the port. */
        NOT_LISTENING,
        /** A command ran in the pod, and ended with an error. */
        COMMAND_FAILED,
        /** The operator would not go on, and only a person can change that. */
        DECLINED,
        OTHER;

        public static Fault of(Throwable error) {
            return error instanceof BrokerException failure ? failure.fault : OTHER;
        }
    }

    private static final long serialVersionUID = 1L;

    private final Fault fault;

    public BrokerException(String message) {
        this(Fault.OTHER, message);
    }

    public BrokerException(Fault fault, String message) {
        super(message, null, false, false);
        this.fault = fault;
    }
}
