package dev.warrener.cli.input;

import dev.warrener.limit.JsonLimits;
import java.io.IOException;
import java.io.InputStream;

/** How much one run reads. An alias counts as what it stands for, so a small file cannot unfold into a huge one. */
final class InputBudget {
    static final int MOST_BYTES = 16 << 20;

    /** Above the operator's limit, which does not count the levels around a field, and which is checked afterwards. */
    static final int DEEPEST = JsonLimits.DEPTH + 20;

    private static final int MOST_VALUES = 1_000_000;

    /** An amount of parsed input. */
    record Size(long values, long characters) {}

    private int bytesLeft = MOST_BYTES;
    private Size spent = new Size(0, 0);

    byte[] read(InputStream stream) throws IOException {
        byte[] bytes = stream.readNBytes(bytesLeft + 1);
        bytesLeft -= bytes.length;
        if (bytesLeft < 0) {
            throw new IOException("the input is larger than the limit of 16 MiB. Plan it in parts");
        }
        return bytes;
    }

    void spend(Size size) throws IOException {
        spent = new Size(spent.values + size.values, spent.characters + size.characters);
        if (spent.values > MOST_VALUES || spent.characters > MOST_BYTES) {
            throw new IOException(
                    "with its aliases written out, the input is past the limit of a million values or 16 MiB");
        }
    }

    Size spent() {
        return spent;
    }

    Size since(Size earlier) {
        return new Size(spent.values - earlier.values, spent.characters - earlier.characters);
    }

    static void checkDepth(int depth, int line) {
        if (depth > DEEPEST) {
            throw ParseFailure.tooDeep(line);
        }
    }
}
