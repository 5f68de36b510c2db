package dev.warrener.broker;

import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.json.JsonMapper;

/** What three real brokers of one version have answered. {@code RecordingIT} makes these; see docs/faults.md. */
public record Recording(Map<Situation, Observation> observations, Map<Mistake, String> bootLogs) {
    public static final String NAMESPACE = "ns";
    public static final String SECRET = "hunter2";

    /** Each has the quorum queue {@code payouts}, declared on all three nodes. */
    public enum Situation {
        HEALTHY,
        WRONG_PASSWORD,
        /** Node 0 is short of disk. */
        ALARM,
        /** RabbitMQ is stopped on node 2, and node 0 is asked. */
        PEER_STOPPED,
        /** The same, and node 2 is asked. */
        STOPPED,
        /** The queue's member on node 2 has been removed. */
        TWO_MEMBERS,
        /** Node 2 has a member of the stream {@code log} and the classic queue {@code only-copy}, and is to leave. */
        LEAVING,
        /** The queue's member on node 2 has been started again with no data. */
        EMPTY_MEMBER
    }

    /** What keeps a broker from booting. Each has {@link #SECRET} as a value. */
    public enum Mistake {
        UNKNOWN_KEY,
        WRONG_TYPE,
        MISSING_FILE,
        BAD_SYNTAX
    }

    public static List<String> versions() {
        return List.of("3.13.7", "4.1.3", "4.2.5");
    }

    public static String fileName(String version) {
        return "answers-" + version + ".json";
    }

    public static Recording of(String version) {
        InputStream file = Recording.class.getResourceAsStream(fileName(version));
        return JsonMapper.shared().readValue(file, Recording.class);
    }

    public static String node(int ordinal) {
        return "rabbit@mq-server-%d.mq-nodes.%s".formatted(ordinal, NAMESPACE);
    }

    public Observation in(Situation situation) {
        return observations.get(situation);
    }

    /** With a line for each situation, and without the namespace of the test that saw it. */
    public String text(String namespace) {
        return "{\"observations\": {\n%s\n}, \"bootLogs\": {\n%s\n}}\n"
                .formatted(lines(observations), lines(bootLogs))
                .replace(namespace, NAMESPACE);
    }

    private static String lines(Map<?, ?> entries) {
        return entries.entrySet().stream()
                .map(entry -> "\"%s\": %s"
                        .formatted(entry.getKey(), JsonMapper.shared().writeValueAsString(entry.getValue())))
                .collect(Collectors.joining(",\n"));
    }
}
