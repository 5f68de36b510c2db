package dev.warrener.topology.access;

import dev.warrener.broker.Call;
import dev.warrener.topology.model.CommaList;
import java.util.List;

/** Which Vault paths each namespace may have the operator read. A resource's author also picks the broker that gets the secret. */
public record VaultPaths(List<Rule> rules) {
    private static final String ANY = "*";
    private static final String OWN = "{namespace}";

    public record Rule(String namespace, List<String> prefix) {}

    /** Parses a comma list such as {@code shop=secret/data/shop, *=secret/data/teams/{namespace}}. */
    public static VaultPaths parse(String typed) {
        return new VaultPaths(CommaList.of(typed).stream().map(VaultPaths::rule).toList());
    }

    private static Rule rule(String entry) {
        String[] parts = entry.split("=", 2);
        if (parts.length < 2 || parts[0].isBlank() || segments(parts[1]).isEmpty()) {
            throw new IllegalArgumentException("'" + entry + "' is not of the form NAMESPACE=PATH");
        }
        return new Rule(parts[0].strip(), segments(parts[1]));
    }

    /** The path's segments, or none if one of them could lead out of the path. */
    static List<String> segments(String path) {
        List<String> segments =
                List.of(path.strip().replaceAll("^/++|(?<!/)/++$", "").split("/", -1));
        return segments.stream().allMatch(Call::canAddress) ? segments : List.of();
    }

    boolean allows(String namespace, String path) {
        List<String> wanted = segments(path);
        return rules.stream()
                .filter(rule -> rule.namespace().equals(ANY) || rule.namespace().equals(namespace))
                .map(rule -> rule.prefix().stream()
                        .map(segment -> segment.replace(OWN, namespace))
                        .toList())
                .anyMatch(prefix -> wanted.size() >= prefix.size()
                        && wanted.subList(0, prefix.size()).equals(prefix));
    }
}
