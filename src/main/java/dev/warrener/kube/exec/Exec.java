package dev.warrener.kube.exec;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import dev.warrener.kube.Failures;
import dev.warrener.kube.Json;
import dev.warrener.kube.Ref;
import dev.warrener.kube.client.ApiClient;
import dev.warrener.kube.client.ApiException;
import dev.warrener.kube.client.Fence;
import dev.warrener.limit.Allowance;
import io.fabric8.kubernetes.client.http.BufferUtil;
import io.fabric8.kubernetes.client.http.WebSocket;
import io.fabric8.kubernetes.client.http.WebSocketHandshakeException;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.subjects.SingleSubject;
import io.vertx.core.buffer.Buffer;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Runs a command in a container. The arguments land in the audit log, so they must hold no secret. */
public record Exec(ApiClient api, Fence fence, Scheduler loop) {
    /**
     * How a command ended.
     *
     * @param failure the kubelet's message, or "" if the exit code was 0
     */
    public record Result(String output, String errors, String failure) {
        public boolean succeeded() {
            return failure.isEmpty();
        }

        @Override
        public String toString() {
            return succeeded() ? "succeeded" : failure;
        }
    }

    private static final String PROTOCOL = "v4.channel.k8s.io";
    private static final int MOST_BYTES_KEPT = 256 * 1024;

    /** The input is sent to the command's standard input, which then stays open: the protocol has no way to close it. */
    public Single<Result> run(Ref pod, String container, List<String> command, String input, Duration timeout) {
        String path = pod.path() + "/exec?stdout=true&stderr=true&stdin=" + !input.isEmpty() + "&container="
                + Ref.encode(container)
                + command.stream().map(word -> "&command=" + Ref.encode(word)).collect(joining());
        return Allowance.during(api.budget(), pod.namespace(), memory -> {
                    fence.require();
                    // The socket may call back on another thread than the budget's.
                    Channels channels = new Channels(bytes -> loop.scheduleDirect(() -> memory.add(2 * bytes)));
                    return api.openSocket(path, PROTOCOL, channels)
                            .doOnSuccess(socket -> Channels.send(socket, input))
                            .flatMap(socket -> channels.result.doOnDispose(() -> socket.sendClose(1000, "cancelled")))
                            .observeOn(loop);
                })
                .timeout(timeout.toMillis(), MILLISECONDS, loop)
                .observeOn(loop)
                .onErrorResumeNext(error ->
                        Single.error(ApiException.noAnswer("cannot exec in " + pod.label() + ": " + cause(error))));
    }

    private static String cause(Throwable error) {
        Throwable cause = error instanceof CompletionException ? error.getCause() : error;
        return cause instanceof WebSocketHandshakeException refused
                ? "the API server answered " + refused.getResponse().code()
                : Failures.cause(error);
    }

    /** The first byte of each message says which stream it belongs to. */
    private static final class Channels implements WebSocket.Listener {
        private static final byte INPUT = 0;
        private static final int OUTPUT = 1;
        private static final int ERRORS = 2;
        private static final int STATUS = 3;

        final SingleSubject<Result> result = SingleSubject.create();
        private final List<Buffer> streams =
                Stream.generate(Buffer::buffer).limit(STATUS + 1).toList();

        private final LongConsumer onKept;

        Channels(LongConsumer onKept) {
            this.onKept = onKept;
        }

        static void send(WebSocket socket, String input) {
            if (!input.isEmpty()) {
                socket.send(ByteBuffer.wrap(
                        Buffer.buffer().appendByte(INPUT).appendString(input).getBytes()));
            }
        }

        @Override
        public void onMessage(WebSocket socket, ByteBuffer message) {
            Buffer stream = streams.get(message.get());
            if (stream.length() < MOST_BYTES_KEPT) {
                onKept.accept(message.remaining());
                stream.appendBytes(BufferUtil.toArray(message));
            }
            socket.request();
        }

        @Override
        public void onClose(WebSocket socket, int code, String reason) {
            JsonNode status = Json.parse(streams.get(STATUS).getBytes());
            String failure = Json.text(status, "/status").equals("Success")
                    ? ""
                    : status.path("message").asString("the connection closed before the command ended");
            result.onSuccess(new Result(
                    streams.get(OUTPUT).toString(), streams.get(ERRORS).toString(), failure));
        }

        @Override
        public void onError(WebSocket socket, Throwable error) {
            // The kubelet may drop the connection with no close frame once it has sent the status.
            onClose(socket, 0, "");
        }
    }
}
