package dev.warrener.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.Encoder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs go to standard output, as text or as one JSON object a line. */
final class Logging {
    enum Format {
        TEXT,
        JSON
    }

    private Logging() {}

    /** A command prints only its result, and no log. */
    static void silence() {
        ((LoggerContext) LoggerFactory.getILoggerFactory()).reset();
    }

    static void configure(Format format, org.slf4j.event.Level level) {
        LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
        context.reset();
        Encoder<ILoggingEvent> encoder = format == Format.JSON ? new JsonLog() : text();
        encoder.setContext(context);
        encoder.start();
        ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
        console.setContext(context);
        console.setEncoder(encoder);
        console.start();

        // Libraries stay quiet at every level: at the lower ones they print requests, Secrets and all.
        context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.WARN);
        context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(console);
        // It warns of a network with no hardware address, which nothing here needs.
        context.getLogger("io.netty.util.internal.MacAddressUtil").setLevel(Level.ERROR);
        // It reports refused execs and requests that were given up, which their callers do in better words.
        context.getLogger("io.vertx.core.http.impl").setLevel(Level.OFF);
        // It calls it an error when a server dies under an idle connection, as brokers do, and names no server.
        context.getLogger("io.vertx.core.net.impl.ConnectionBase").setLevel(Level.OFF);
        context.getLogger("dev.warrener").setLevel(Level.convertAnSLF4JLevel(level));
    }

    private static Encoder<ILoggingEvent> text() {
        PatternLayoutEncoder encoder = new PatternLayoutEncoder();
        encoder.setCharset(UTF_8);
        encoder.setPattern("%d{yyyy-MM-dd'T'HH:mm:ss.SSSX,UTC} %-5level %msg%n");
        return encoder;
    }
}
