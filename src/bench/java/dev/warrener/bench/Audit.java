package dev.warrener.bench;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The operator's requests, as the API server logged them. */
final class Audit {
    private static final Set<String> WRITES = Set.of("create", "update", "patch", "delete", "deletecollection");

    /** The resource includes its subresource, as in {@code queues/status}. */
    record Request(
            String verb, String resource, String name, int code, boolean dryRun, Instant received, Instant answered) {
        /** Dry runs and refused writes count, and the Lease does not. */
        boolean isWrite() {
            return WRITES.contains(verb) && !resource.equals("leases");
        }

        boolean isChildWrite() {
            return isWrite() && !resource.startsWith("rabbitmqclusters") && !resource.equals("events");
        }

        boolean isStored() {
            return isWrite() && !dryRun && code / 100 == 2;
        }
    }

    private final Path file;
    private final String marker;
    private final List<Request> requests = new ArrayList<>();
    private long offset;

    Audit(Path file, String user) {
        this.file = file;
        this.marker = "\"username\":\"" + user + "\"";
    }

    List<Request> writesSince(Instant start) {
        return since(start).filter(Request::isWrite).toList();
    }

    Stream<Request> since(Instant start) {
        catchUp();
        return requests.stream().filter(request -> request.received().isAfter(start));
    }

    /** Waits for a stored write to so many objects of these resources, and returns when the last got its first. */
    Instant awaitWritten(int objects, Set<String> resources) {
        Map<String, Instant> first = new HashMap<>();
        Load.until(objects + " of " + resources + " are written", Duration.ofSeconds(1), () -> {
            since(Instant.EPOCH)
                    .filter(request -> resources.contains(request.resource()) && request.isStored())
                    .forEach(request -> first.putIfAbsent(request.name(), request.answered()));
            return first.size() >= objects;
        });
        return Collections.max(first.values());
    }

    private void catchUp() {
        try (RandomAccessFile log = new RandomAccessFile(file.toFile(), "r")) {
            byte[] fresh = new byte[Math.toIntExact(log.length() - offset)];
            log.seek(offset);
            log.readFully(fresh);
            // One character a byte, so that the offset can be counted in either.
            String text = new String(fresh, StandardCharsets.ISO_8859_1);
            String whole = text.substring(0, text.lastIndexOf('\n') + 1);
            offset += whole.length();
            whole.lines()
                    .filter(line -> line.contains(marker))
                    .map(Http.JSON::readTree)
                    .forEach(this::add);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void add(JsonNode entry) {
        String verb = entry.get("verb").asString();
        // A watch is logged twice, and its start is what matters.
        if (verb.equals("watch") && !entry.get("stage").asString().equals("ResponseStarted")) {
            return;
        }
        JsonNode object = entry.path("objectRef");
        String subresource = object.path("subresource").asString("");
        requests.add(new Request(
                verb,
                object.path("resource").asString("") + (subresource.isEmpty() ? "" : "/" + subresource),
                object.path("name").asString(""),
                entry.at("/responseStatus/code").asInt(0),
                entry.get("requestURI").asString().contains("dryRun="),
                Instant.parse(entry.get("requestReceivedTimestamp").asString()),
                Instant.parse(entry.get("stageTimestamp").asString())));
    }
}
