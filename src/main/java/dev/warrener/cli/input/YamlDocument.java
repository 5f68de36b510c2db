package dev.warrener.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.mapping;

import dev.warrener.kube.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Builds one document from the parser's events, since no loader keeps lines or has kubectl's scalars and merges. */
final class YamlDocument {
    /** The parser copies all of an unfinished word each time it fills its buffer, so a long text needs a large one. */
    private static final int LARGEST_BUFFER = 1 << 16;

    private static final String STANDARD_TAG = "tag:yaml.org,2002:";

    private record Anchored(Parsed parsed, InputBudget.Size size) {}

    private final String text;
    private final int firstLine;
    private final InputBudget budget;
    private final IntConsumer repeatedKey;
    private final Iterator<Event> events;
    private final Map<Anchor, Anchored> anchors = new HashMap<>();

    YamlDocument(String text, int firstLine, InputBudget budget, IntConsumer repeatedKey) {
        this.text = text;
        this.firstLine = firstLine;
        this.budget = budget;
        this.repeatedKey = repeatedKey;
        LoadSettings settings = LoadSettings.builder()
                .setCodePointLimit(InputBudget.MOST_BYTES)
                .setBufferSize(Math.min(text.length() + 1, LARGEST_BUFFER))
                .build();
        events = new Parse(settings).parseString(text).iterator();
    }

    /** Empty if there is nothing but comments. */
    Optional<Parsed> parse() throws IOException {
        Optional<Parsed> root = Optional.empty();
        try {
            while (events.hasNext()) {
                if (events.next() instanceof NodeEvent start) {
                    if (root.isPresent()) {
                        throw new ParseFailure(lineOf(start), "documents must be parted by a line with only ---");
                    }
                    root = Optional.of(node(start, 0));
                }
            }
        } catch (MarkedYamlEngineException e) {
            throw explain(e);
        } catch (ReaderException e) {
            int at = Math.max(0, text.indexOf(e.getCodePoint()));
            int line = firstLine
                    + (int) text.substring(0, at).chars().filter(c -> c == '\n').count();
            throw new ParseFailure(
                    line,
                    "YAML does not allow the character U+%04X. Save the file as UTF-8".formatted(e.getCodePoint()));
        } catch (YamlEngineException e) {
            throw new ParseFailure(firstLine, "this document is not valid YAML");
        }
        return root;
    }

    private Parsed node(Event event, int depth) throws IOException {
        int line = lineOf(event);
        InputBudget.checkDepth(depth, line);
        if (event instanceof AliasEvent alias) {
            Anchored anchored = anchors.get(alias.getAlias());
            if (anchored == null) {
                throw new ParseFailure(line, "this alias has no anchor before it. Quote a value that starts with *");
            }
            budget.spend(anchored.size());
            InputBudget.checkDepth(depth + heightOf(anchored.parsed().value()), line);
            // Shared and not copied, since nothing changes a value once it has been parsed.
            return anchored.parsed();
        }
        InputBudget.Size before = budget.spent();
        budget.spend(new InputBudget.Size(
                1, event instanceof ScalarEvent scalar ? scalar.getValue().length() : 0));
        Parsed parsed;
        if (event instanceof ScalarEvent scalar) {
            parsed = Parsed.scalar(valueOf(scalar), line);
        } else {
            parsed = event instanceof MappingStartEvent ? mapping(line, depth) : sequence(line, depth);
        }
        ((NodeEvent) event)
                .getAnchor()
                .ifPresent(name -> anchors.put(name, new Anchored(parsed, budget.since(before))));
        return parsed;
    }

    private Parsed sequence(int line, int depth) throws IOException {
        Parsed list = Parsed.container(Json.array(), line);
        for (Event item = events.next(); !(item instanceof CollectionEndEvent); item = events.next()) {
            list.add(node(item, depth + 1));
        }
        return list;
    }

    /** As in kubectl, whatever comes later wins: a merge, too, over the keys before it. */
    private Parsed mapping(int line, int depth) throws IOException {
        Parsed map = Parsed.container(Json.object(), line);
        Set<String> written = new HashSet<>();
        for (Event start = events.next(); !(start instanceof CollectionEndEvent); start = events.next()) {
            JsonNode key = node(start, depth + 1).value();
            if (key.isContainer() || key.isNull()) {
                throw new ParseFailure(lineOf(start), "a key must be a word. If this is a template, render it first");
            }
            Parsed value = valueUnder(key.asString(), depth + 1);
            if (start instanceof ScalarEvent word
                    && word.isPlain()
                    && word.getValue().equals("<<")) {
                merge(value, map, lineOf(start));
                continue;
            }
            if (!written.add(key.asString())) {
                repeatedKey.accept(lineOf(start));
            }
            map.put(key.asString(), lineOf(start), value);
        }
        return map;
    }

    private Parsed valueUnder(String key, int depth) throws IOException {
        try {
            return node(events.next(), depth);
        } catch (ParseFailure e) {
            throw e.under(key);
        }
    }

    private static void merge(Parsed from, Parsed into, int line) {
        List<Parsed> sources = new ArrayList<>(from.value().isArray() ? from.items() : List.of(from));
        Collections.reverse(sources);
        for (Parsed source : sources) {
            if (!source.value().isObject()) {
                throw new ParseFailure(line, "<< takes a map, or a list of maps");
            }
            for (String key : source.value().propertyNames()) {
                into.put(key, source.place().part(key).line(), source.get(key));
            }
        }
    }

    private JsonNode valueOf(ScalarEvent scalar) {
        String tag = scalar.getTag().orElse("").replace(STANDARD_TAG, "");
        String value = scalar.getValue();
        if (tag.isEmpty()
                ? scalar.isPlain()
                : Set.of("int", "float", "bool", "null").contains(tag)) {
            return Scalars.plain(value);
        }
        try {
            return JsonNodeFactory.instance.stringNode(
                    tag.equals("binary") ? new String(Base64.getMimeDecoder().decode(value), UTF_8) : value);
        } catch (IllegalArgumentException e) {
            throw new ParseFailure(lineOf(scalar), "a !!binary value must be base64");
        }
    }

    private static int heightOf(JsonNode node) {
        int height = 0;
        for (JsonNode part : node) {
            height = Math.max(height, 1 + heightOf(part));
        }
        return height;
    }

    private ParseFailure explain(MarkedYamlEngineException error) {
        String problem = String.valueOf(error.getProblem());
        String context = requireNonNullElse(error.getContext(), "");
        Optional<Mark> mark = error.getProblemMark();
        String cause = "check the indentation, the brackets and the quotes here and just above";
        if (problem.contains("TAB")) {
            cause = "a tab stands where only spaces may";
        } else if (problem.contains("cannot start any token")) {
            cause = "a value that starts with @, % or ` needs quotes";
        } else if (problem.startsWith("mapping values")) {
            cause = "the indentation is off, or a value with \": \" in it lacks quotes";
        } else if (problem.contains("escape")) {
            cause = "a backslash in double quotes must be doubled";
        } else if (context.contains("quoted scalar")) {
            cause = "this quote is never closed";
            mark = error.getContextMark();
        } else if (context.contains("simple key")) {
            cause = "this line is not of the form `key: value`, or is indented too little";
            mark = error.getContextMark();
        }
        return new ParseFailure(firstLine + mark.map(Mark::getLine).orElse(0), "not valid YAML: " + cause);
    }

    private int lineOf(Event event) {
        return firstLine + event.getStartMark().map(Mark::getLine).orElse(0);
    }
}
