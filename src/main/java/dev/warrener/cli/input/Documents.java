package dev.warrener.cli.input;

import static java.util.Objects.requireNonNull;

import dev.warrener.kube.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import tools.jackson.databind.node.ObjectNode;

/** Turns files, folders and standard input into objects. A document that cannot be parsed spoils no other. */
final class Documents {
    private static final Pattern MANIFEST_NAME = Pattern.compile("\\.(ya?ml|json)$");
    private static final Pattern STARTS_AS_JSON = Pattern.compile("\\s*+\\{\\s*+\"");

    /** A separator, and the byte-order mark that a file brought along when it was appended to another. */
    private static final Pattern SEPARATOR = Pattern.compile("(?md)^\\uFEFF?---[ \\t\\r]*+(#.*+)?$(\\n\\uFEFF?)?");

    final List<Document> objects = new ArrayList<>();
    final List<Mistake> mistakes = new ArrayList<>();
    final List<Mistake> warnings = new ArrayList<>();
    private final InputBudget budget = new InputBudget();

    /** Throws if the source cannot be read at all, with a message that names it. */
    void read(String source, boolean recursive, InputStream standardInput) throws IOException {
        if (source.matches("https?://.*")) {
            throw new IOException("-f takes no URL. Download the file, or pipe it to -f -");
        }
        String name = source.equals("-") ? "stdin" : source;
        try {
            if (source.equals("-")) {
                parse(name, standardInput);
                return;
            }
            for (Path file : filesIn(Path.of(source), recursive)) {
                name = file.toString();
                try (InputStream stream = Files.newInputStream(file)) {
                    parse(name, stream);
                }
            }
        } catch (IOException e) {
            throw new IOException(name + ": " + explain(e), e);
        } catch (UncheckedIOException e) {
            throw new IOException(name + ": " + explain(requireNonNull(e.getCause())), e);
        }
    }

    private static String explain(IOException error) {
        if (error instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        if (error instanceof CharacterCodingException) {
            return "this is not UTF-8 text, nor UTF-16 with a byte-order mark. Save it as UTF-8";
        }
        return error instanceof AccessDeniedException ? "permission denied" : String.valueOf(error.getMessage());
    }

    private static List<Path> filesIn(Path source, boolean recursive) throws IOException {
        if (!Files.isDirectory(source)) {
            return List.of(source);
        }
        try (Stream<Path> paths = Files.walk(source, recursive ? Integer.MAX_VALUE : 1, FileVisitOption.FOLLOW_LINKS)) {
            List<Path> files = paths.filter(
                            path -> MANIFEST_NAME.matcher(path.toString()).find() && !Files.isDirectory(path))
                    .sorted()
                    .toList();
            if (files.isEmpty()) {
                throw new IOException("this folder has no .yaml, .yml or .json file; -R looks in its folders too");
            }
            return files;
        }
    }

    private void parse(String file, InputStream stream) throws IOException {
        StringWriter decoded = new StringWriter();
        new YamlUnicodeReader(new ByteArrayInputStream(budget.read(stream))).transferTo(decoded);
        String text = decoded.toString();
        IntConsumer repeatedKey = line ->
                warnings.add(new Mistake(file, line, "", "this key is repeated, and only its last value counts"));
        if (STARTS_AS_JSON.matcher(text).lookingAt() && !SEPARATOR.matcher(text).find()) {
            try {
                new JsonDocuments(text, budget, repeatedKey).parse().forEach(document -> add(file, document));
            } catch (ParseFailure e) {
                mistakes.add(e.in(file));
            }
            return;
        }
        Matcher separator = SEPARATOR.matcher(text);
        int line = 1;
        for (int start = 0; start < text.length(); ) {
            boolean more = separator.find();
            String part = text.substring(start, more ? separator.start() : text.length());
            try {
                budget.spend(new InputBudget.Size(10, 0)); // Starting a parser costs about as much.
                new YamlDocument(part, line, budget, repeatedKey).parse().ifPresent(document -> add(file, document));
            } catch (ParseFailure e) {
                mistakes.add(e.in(file));
            }
            line += (int) part.chars().filter(c -> c == '\n').count() + 1;
            start = more ? separator.end() : text.length();
        }
    }

    private void add(String file, Parsed parsed) {
        if (parsed.value().isNull()) {
            return;
        }
        if (!(parsed.value() instanceof ObjectNode object)) {
            String message = "this is not an object with an apiVersion and a kind";
            mistakes.add(new Mistake(file, parsed.place().line(), "", message));
        } else if (Json.text(object, "/kind").endsWith("List")
                && object.path("items").isArray()) {
            parsed.get("items").items().forEach(item -> add(file, typed(item, object)));
        } else {
            objects.add(new Document(file, object, parsed.place()));
        }
    }

    /** The items of a RabbitmqClusterList need not repeat their kind. */
    private static Parsed typed(Parsed item, ObjectNode list) {
        String kind = Json.text(list, "/kind").replaceFirst("List$", "");
        if (!kind.isEmpty() && item.value() instanceof ObjectNode object && !object.has("kind")) {
            ObjectNode copy = Json.object().setAll(object);
            return new Parsed(copy.put("kind", kind).put("apiVersion", Json.text(list, "/apiVersion")), item.place());
        }
        return item;
    }
}
