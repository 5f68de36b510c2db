package dev.warrener.cli;

import java.net.URI;
import java.util.Optional;
import picocli.CommandLine.Option;

/** Where the running operator is. */
final class OperatorOptions {
    @Option(
            names = "--operator-namespace",
            paramLabel = "NAME",
            description = "Where the operator's Lease is. By default all namespaces are searched.")
    String namespace = "";

    @Option(
            names = "--operator-url",
            paramLabel = "URL",
            description = "The leader's metrics port, such as a port-forward's, in place of the API server's proxy.")
    private String url = "";

    Optional<URI> url() {
        if (url.isEmpty()) {
            return Optional.empty();
        }
        if (!url.matches("https?://([A-Za-z0-9][-.A-Za-z0-9]*|\\[[\\p{XDigit}:]+])(:\\d{1,5})?(/[-\\w./:]*)?")) {
            throw CommandException.usage("--operator-url must be of the form http://HOST:PORT");
        }
        return Optional.of(URI.create(url.replaceFirst("/(metrics)?$", "")));
    }
}
