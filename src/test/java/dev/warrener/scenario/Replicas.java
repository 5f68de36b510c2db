package dev.warrener.scenario;

import java.util.List;
import java.util.OptionalLong;
import tools.jackson.databind.JsonNode;

/** The members of one replicated log, as RabbitMQ's CLI lists them. */
record Replicas(List<Member> members) {
    /**
     * @param written the index of the last entry on its disk, which is -1 for none
     * @param committed what all members must reach, if this one leads
     */
    record Member(String node, String role, OptionalLong written, OptionalLong committed) {
        boolean leads() {
            return role.equals("leader") || role.equals("writer");
        }

        boolean follows() {
            return role.equals("follower") || role.equals("replica");
        }

        @Override
        public String toString() {
            String index = written.isPresent() ? Long.toString(written.getAsLong()) : "unknown";
            return "%s (%s, last written %s)".formatted(node, role, index);
        }
    }

    /** Reads {@code quorum_status}, {@code coordinator_status} or {@code metadata_store_status}. */
    static Replicas ofRaft(JsonNode rows) {
        return of(rows, "Node Name", "Raft State", "Last Written", "Commit Index");
    }

    /** Reads {@code stream_status}. Its committed offset is only where a chunk starts, so the writer's end counts. */
    static Replicas ofStream(JsonNode rows) {
        return of(rows, "node", "role", "offset", "offset");
    }

    private static Replicas of(JsonNode rows, String node, String role, String written, String committed) {
        return new Replicas(rows.valueStream()
                .map(row -> new Member(
                        host(text(row.path(node))),
                        text(row.path(role)),
                        number(row.path(written)),
                        number(row.path(committed))))
                .toList());
    }

    /** Empty unless there is exactly one leader, and it says how far it is. */
    OptionalLong committed() {
        List<Member> leaders = members.stream().filter(Member::leads).toList();
        return leaders.size() == 1 ? leaders.get(0).committed() : OptionalLong.empty();
    }

    /** The members that do not show that they hold the log up to that index. */
    List<Member> lacking(long index) {
        return members.stream()
                .filter(member -> !(member.leads() || member.follows())
                        || member.written().isEmpty()
                        || member.written().getAsLong() < index)
                .toList();
    }

    /** The members that answer, and have none of a log that goes up to that index. */
    List<Member> empty(long index) {
        return lacking(index).stream()
                .filter(member -> member.written().isPresent())
                .filter(member -> index > 0 && member.written().getAsLong() <= 0)
                .toList();
    }

    private static String host(String node) {
        return node.replaceAll("^rabbit@|\\..*", "");
    }

    private static String text(JsonNode value) {
        return value.isString() ? value.asString() : value.toString();
    }

    private static OptionalLong number(JsonNode value) {
        return value.isIntegralNumber() ? OptionalLong.of(value.asLong()) : OptionalLong.empty();
    }
}
