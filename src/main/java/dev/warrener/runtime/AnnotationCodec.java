package dev.warrener.runtime;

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
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import tools.jackson.core.JacksonException;

/** JSON in an annotation. It is compressed, because a spec's files may be larger than all annotations together. */
public final class AnnotationCodec {
    private static final int MOST_BYTES = 2 * 1024 * 1024;

    private AnnotationCodec() {}

    public static String pack(Object value) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(Json.bytes(value));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getEncoder().encodeToString(packed.toByteArray());
    }

    /** Empty if the text is not something that we packed; anyone who may edit the resource can change it. */
    public static <T> Optional<T> unpack(String text, Class<T> type) {
        try (InputStream in =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(text)))) {
            return Optional.ofNullable(Json.bind(Json.parseWithinLimits(in.readNBytes(MOST_BYTES)), type));
        } catch (IOException | IllegalArgumentException | JacksonException | TooLargeException e) {
            return Optional.empty();
        }
    }
}
