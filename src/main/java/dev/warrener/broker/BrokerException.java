package dev.warrener.broker;

/** A broker could not be reached or did not do as asked. The message is fit for a status. */
public final class BrokerException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public BrokerException(String message) {
        super(message, null, false, false);
    }
}
