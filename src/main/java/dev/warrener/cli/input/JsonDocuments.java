package dev.warrener.cli.input;

import dev.warrener.kube.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.node.JsonNodeFactory;

/** JSON values, one after another. */
record JsonDocuments(JsonParser parser, InputBudget budget, IntConsumer repeatedKey) {
    /** A long key is valid JSON, and is named later as past the operator's limit. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNameLength(InputBudget.MOST_BYTES)
                    .maxNumberLength(InputBudget.MOST_BYTES)
                    .build())
            .build();

    private static final int LONGEST_NUMBER = 100;

    JsonDocuments(String text, InputBudget budget, IntConsumer repeatedKey) {
        this(FACTORY.createParser(ObjectReadContext.empty(), text), budget, repeatedKey);
    }

    List<Parsed> parse() throws IOException {
        List<Parsed> documents = new ArrayList<>();
        try {
            while (parser.nextToken() != null) {
                documents.add(value(0));
            }
        } catch (JacksonException | NumberFormatException e) {
            throw new ParseFailure(
                    parser.currentLocation().getLineNr(),
                    "not valid JSON: check the commas, the brackets and the quotes here and just above");
        }
        return documents;
    }

    private Parsed value(int depth) throws IOException {
        InputBudget.checkDepth(depth, line());
        budget.spend(new InputBudget.Size(1, 0));
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        return switch (parser.currentToken()) {
            case START_OBJECT -> object(depth);
            case START_ARRAY -> array(depth);
            case VALUE_STRING -> Parsed.scalar(nodes.stringNode(parser.getString()), line());
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number();
            default -> Parsed.scalar(Scalars.plain(parser.getString()), line());
        };
    }

    private Parsed number() {
        if (parser.getStringLength() > LONGEST_NUMBER || !Double.isFinite(Double.parseDouble(parser.getString()))) {
            throw new ParseFailure(
                    line(), "this number has more than " + LONGEST_NUMBER + " digits, or is out of range");
        }
        return Parsed.scalar(Scalars.number(parser.getDecimalValue()), line());
    }

    private Parsed object(int depth) throws IOException {
        Parsed object = Parsed.container(Json.object(), line());
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String key = parser.currentName();
            int line = line();
            if (object.value().has(key)) {
                repeatedKey.accept(line);
            }
            parser.nextToken();
            try {
                object.put(key, line, value(depth + 1));
            } catch (ParseFailure e) {
                throw e.under(key);
            }
        }
        return object;
    }

    private Parsed array(int depth) throws IOException {
        Parsed array = Parsed.container(Json.array(), line());
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            array.add(value(depth + 1));
        }
        return array;
    }

    private int line() {
        return parser.currentTokenLocation().getLineNr();
    }
}
