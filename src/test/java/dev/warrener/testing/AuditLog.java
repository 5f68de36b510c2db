package dev.warrener.testing;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** What the operators of one namespace asked of the API server, as the server itself recorded it. */
public final class AuditLog {
    private static final Set<String> WRITE_VERBS = Set.of("create", "update", "patch", "delete", "deletecollection");

    /** Parts that a request lacks are empty. A server-side apply has the verb {@code patch}. */
    public record Request(
            String user,
            String verb,
            String resource,
            String subresource,
            String name,
            int code,
            boolean dryRun,
            Instant time) {

        /** Refused writes and dry runs count: they cost the server as much. An exec stores nothing. */
        public boolean isWrite() {
            return WRITE_VERBS.contains(verb) && !subresource.equals("exec");
        }

        public boolean isStatusWrite() {
            return isWrite() && subresource.equals("status");
        }

        /** A write to anything but the RabbitmqCluster itself, an event or the Lease. */
        public boolean isChildWrite() {
            return isWrite() && !Set.of("rabbitmqclusters", "events", "leases").contains(resource);
        }
    }

    /** A moment in the log. */
    public final class Mark {
        private final int index;

        private Mark(int index) {
            this.index = index;
        }

        /** Every request since the mark, the Lease's too. */
        public List<Request> requests() {
            List<Request> all = catchUp();
            return all.subList(index, all.size());
        }

        /** The writes since the mark, the Lease aside. */
        public List<Request> writes() {
            return matching(request -> request.isWrite() && !request.resource().equals("leases"));
        }

        public List<Request> childWrites() {
            return matching(Request::isChildWrite);
        }

        public List<Request> statusWrites() {
            return matching(Request::isStatusWrite);
        }

        private List<Request> matching(Predicate<Request> test) {
            return requests().stream().filter(test).toList();
        }
    }

    private final RawApi namespace;
    private final String userPrefix;
    private final List<Request> requests = new ArrayList<>();
    private long offset = TestCluster.auditLog().toFile().length();

    AuditLog(RawApi namespace) {
        this.namespace = namespace;
        userPrefix = OperatorAccount.userPrefix(namespace.name());
    }

    public Mark mark() {
        return new Mark(catchUp().size());
    }

    /** A mark from before the first operator started. */
    public Mark beginning() {
        return new Mark(0);
    }

    // A request is logged after it is answered, so read on until a later request of our own appears.
    private synchronized List<Request> catchUp() {
        String marker = "audit-marker-" + UUID.randomUUID();
        namespace.find("ConfigMap", marker);
        Wait.until("the audit log has caught up", () -> readNewLines().contains(marker));
        return List.copyOf(requests);
    }

    private String readNewLines() throws IOException {
        byte[] bytes;
        try (InputStream file = Files.newInputStream(TestCluster.auditLog())) {
            file.skipNBytes(offset);
            bytes = file.readAllBytes();
        }
        int end = bytes.length;
        while (end > 0 && bytes[end - 1] != '\n') {
            end--;
        }
        offset += end;

        String text = new String(bytes, 0, end, StandardCharsets.UTF_8);
        text.lines()
                .filter(line -> line.contains("\"username\":\"" + userPrefix))
                .map(Manifests.JSON::readTree)
                .filter(AuditLog::isFirstEntryOfItsRequest)
                .map(AuditLog::toRequest)
                .forEach(requests::add);
        return text;
    }

    // A watch or an exec is logged when its answer starts, and again when it ends.
    private static boolean isFirstEntryOfItsRequest(JsonNode entry) {
        boolean streams = entry.get("verb").asString().equals("watch")
                || entry.at("/objectRef/subresource").asString("").equals("exec");
        return entry.get("stage").asString().equals(streams ? "ResponseStarted" : "ResponseComplete");
    }

    private static Request toRequest(JsonNode entry) {
        return new Request(
                entry.at("/user/username").asString(),
                entry.get("verb").asString(),
                entry.at("/objectRef/resource").asString(""),
                entry.at("/objectRef/subresource").asString(""),
                entry.at("/objectRef/name").asString(""),
                entry.at("/responseStatus/code").asInt(0),
                entry.get("requestURI").asString().contains("dryRun="),
                Instant.parse(entry.get("requestReceivedTimestamp").asString()));
    }
}
