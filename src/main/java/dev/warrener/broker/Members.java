package dev.warrener.broker;

import dev.warrener.kube.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A cluster's nodes, as one of them lists them. */
public record Members(List<Member> all) {
    /** Without these the listing has some ten kilobytes of statistics for each node. */
    static final String COLUMNS = "columns=name,running,partitions,disk_free_alarm,mem_alarm";

    /** Alarms come from the statistics, so they are unknown for a node that keeps none. */
    public record Member(String name, boolean running, boolean partitioned, Optional<List<String>> alarms) {
        static Member of(JsonNode node) {
            List<String> alarms = Stream.of(Map.entry("disk", "disk_free_alarm"), Map.entry("memory", "mem_alarm"))
                    .filter(alarm -> node.path(alarm.getValue()).asBoolean(false))
                    .map(Map.Entry::getKey)
                    .toList();
            boolean running = node.path("running").asBoolean(false);
            boolean partitioned = !node.path("partitions").isEmpty();
            Optional<List<String>> known = Optional.of(alarms).filter(any -> node.has("mem_alarm") || !any.isEmpty());
            return new Member(Json.text(node, "/name"), running, partitioned, known);
        }
    }

    static Members of(JsonNode nodes) {
        return new Members(nodes.valueStream().map(Member::of).toList());
    }

    /** Whether this agrees with what that node had reported, as far as it can tell. */
    public boolean confirm(NodeReport report, Predicate<String> isThatNode) {
        return names().equals(report.members())
                && runningNames().equals(report.runningMembers())
                && find(isThatNode)
                        .filter(node -> node.partitioned() == report.partitioned())
                        .filter(node -> node.alarms().orElse(report.alarms()).equals(report.alarms()))
                        .isPresent();
    }

    Optional<Member> find(Predicate<String> name) {
        return all.stream().filter(member -> name.test(member.name())).findFirst();
    }

    Set<String> names() {
        return all.stream().map(Member::name).collect(Collectors.toUnmodifiableSet());
    }

    Set<String> runningNames() {
        return all.stream().filter(Member::running).map(Member::name).collect(Collectors.toUnmodifiableSet());
    }
}
