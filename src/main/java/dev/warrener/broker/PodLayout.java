package dev.warrener.broker;

/** What the brokers' pods are rendered with, and the Jobs that are made from them rely on. A change restarts every pod. */
public final class PodLayout {
    public static final String DATA_FOLDER = "/var/lib/rabbitmq/mnesia";
    public static final String SETUP_CONTAINER = "setup-container";
    public static final long RABBITMQ_USER = 999;

    private PodLayout() {}
}
