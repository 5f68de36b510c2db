package dev.warrener.cluster.observe;

import java.util.Optional;
import java.util.regex.Pattern;

/** The nodePorts that the API server gives out. It publishes them nowhere but in the message that rejects another. */
public record NodePortRange(int lowest, int highest) {
    private static final Pattern STATED = Pattern.compile("range of valid ports is (\\d{1,5})-(\\d{1,5})");

    static Optional<NodePortRange> statedIn(String rejection) {
        return STATED.matcher(rejection)
                .results()
                .map(match -> new NodePortRange(Integer.parseInt(match.group(1)), Integer.parseInt(match.group(2))))
                .findFirst();
    }

    public boolean contains(int port) {
        return lowest <= port && port <= highest;
    }

    @Override
    public String toString() {
        return lowest + "-" + highest;
    }
}
