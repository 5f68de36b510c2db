package dev.warrener.broker;

import dev.warrener.kube.Exec;
import dev.warrener.kube.Ref;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** What can only be done inside a broker's container. Commands are argument lists: no shell ever sees users' text. */
public final class NodeShell {
    public static final String CONTAINER = "rabbitmq";

    private static final Duration QUICK = Duration.ofSeconds(10);
    private static final Duration SLOW = Duration.ofSeconds(90);
    private static final int LONGEST_EXPLANATION = 300;

    private final Exec exec;
    private final Ref pod;

    public NodeShell(Exec exec, Ref pod) {
        this.exec = exec;
        this.pod = pod;
    }

    /** Makes these the only plugins that run. */
    public Completable setPlugins(List<String> plugins) {
        List<String> command = Stream.concat(Stream.of("rabbitmq-plugins", "set"), plugins.stream())
                .toList();
        return run(command, SLOW).ignoreElement();
    }

    public Completable touch(String file) {
        return run(List.of("touch", file), QUICK).ignoreElement();
    }

    public Single<String> read(String file) {
        return run(List.of("cat", file), QUICK);
    }

    private Single<String> run(List<String> command, Duration timeout) {
        return exec.run(pod, CONTAINER, command, timeout).map(result -> {
            if (result.succeeded()) {
                return result.output();
            }
            String said = (result.errors().isBlank() ? result.failure() : result.errors())
                    .strip()
                    .replaceAll("\\s+", " ");
            throw new BrokerException("%s failed in %s: %s"
                    .formatted(
                            command.get(0),
                            pod.label(),
                            said.substring(0, Math.min(said.length(), LONGEST_EXPLANATION))));
        });
    }
}
