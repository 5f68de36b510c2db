package dev.warrener.cli;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Absent;
import dev.warrener.cli.inspect.Inspector;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.client.KubeConfigs;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Optional;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** The flags that every command shares with kubectl. */
final class KubectlOptions {
    enum Format {
        TEXT,
        JSON
    }

    /** An API server, and the namespace to look in unless told otherwise. */
    record Connection(Config config, Inspector server, String namespace) {

        /** Takes the name as it is, or as {@code kubectl get -o name} prints it. */
        KubeObject cluster(String name) {
            String bare = name.replaceFirst("(?i)^(rmq|rabbitmqcluster[\\w.]*)/", "");
            if (bare.contains("/")) {
                throw CommandException.failed(
                        "%s does not start with a kind that this command takes. A namespace goes after -n"
                                .formatted(name));
            }
            return get(Kind.RABBITMQ_CLUSTER, bare);
        }

        KubeObject get(Kind kind, String name) {
            requireCrd(kind);
            Ref ref = kind.ref(namespace, name);
            return server.readOrSetAside(ref)
                    .orElseThrow(
                            () -> CommandException.failed("there is no " + ref.label() + " in namespace " + namespace));
        }

        void requireCrd(Kind kind) {
            if (!server.serves(kind)) {
                throw CommandException.failed("this cluster has no CRD for %s (%s.%s). Check the context, or install it"
                        .formatted(kind, kind.plural(), kind.group()));
            }
        }
    }

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "By default the context's.")
    private String namespace = "";

    @Option(names = "--context", paramLabel = "NAME", description = "By default the kubeconfig's current one.")
    private String context = "";

    @Option(names = "--kubeconfig", paramLabel = "FILE", description = "By default KUBECONFIG, or ~/.kube/config.")
    private String kubeconfig = "";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "text or json.")
    private Format format = Format.TEXT;

    Optional<String> namespace() {
        if (!namespace.isEmpty() && !Kind.POD.ref(namespace, "any").isValid()) {
            throw CommandException.usage("-n: '" + namespace + "' is not a namespace's name");
        }
        return Optional.of(namespace).filter(name -> !name.isEmpty());
    }

    boolean wantsJson() {
        return format == Format.JSON;
    }

    /** In the format that was asked for. */
    void print(PrintWriter out, Object report, Consumer<Printer> asText) {
        Printer printer = new Printer(out);
        if (format == Format.JSON) {
            printer.json(report);
        } else {
            asText.accept(printer);
        }
    }

    Connection connect(String version) {
        Optional<String> asked = namespace();
        try {
            Config config = KubeConfigs.load(Absent.ifEmpty(kubeconfig), Absent.ifEmpty(context), version);
            return new Connection(
                    config,
                    new Inspector(config),
                    asked.orElse(requireNonNullElse(Absent.ifEmpty(config.getNamespace()), "default")));
        } catch (IOException e) {
            throw CommandException.failed(String.valueOf(e.getMessage()));
        }
    }
}
