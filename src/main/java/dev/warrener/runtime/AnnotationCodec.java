package dev.warrener.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warrener.kube.Json;
import dev.warrener.limit.TooLargeException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import tools.jackson.core.JacksonException;

/** Stored state, as JSON in an annotation. Whoever may edit the resource can change it, so it is read within limits. */
public final class AnnotationCodec {
    private static final int MOST_BYTES = 2 * 1024 * 1024;

    private static final int GZIP_FRAME = 64;

    private AnnotationCodec() {}

    /** Empty if the text is not plain JSON of that type. */
    public static <T> Optional<T> parse(String text, Class<T> type) {
        return bind(text.getBytes(UTF_8), type);
    }

    /** Parses the text and converts the result. Empty if either fails: a forged value can be wrong in any way. */
    public static <T, R> Optional<R> parse(String text, Class<T> type, Function<T, R> convert) {
        try {
            return parse(text, type).map(convert);
        } catch (RuntimeException invalid) {
            return Optional.empty();
        }
    }

    public static String format(Object value) {
        return Json.tree(value).toString();
    }

    /** Compresses the JSON, because a spec's files may be larger than all annotations together. */
    public static String pack(Object value) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(Json.bytes(value));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getEncoder().encodeToString(packed.toByteArray());
    }

    /** Whether {@link #pack} gives no more characters than that. Few values are large enough to have to be tried. */
    public static boolean fitsPacked(Object value, int most) {
        return 2L * Json.bytes(value).length + GZIP_FRAME <= most || pack(value).length() <= most;
    }

    /** Empty if the text is not a packed value of that type. */
    public static <T> Optional<T> unpack(String text, Class<T> type) {
        try (InputStream in =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(text)))) {
            return bind(in.readNBytes(MOST_BYTES), type);
        } catch (IOException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static <T> Optional<T> bind(byte[] json, Class<T> type) {
        try {
            return Optional.ofNullable(Json.bind(Json.parseWithinLimits(json), type));
        } catch (IllegalArgumentException | JacksonException | TooLargeException e) {
            return Optional.empty();
        }
    }
}
