package dev.warrener.cli;

import dev.warrener.cli.inspect.Inspector;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Says what a resource is waiting for, what is held, and what has happened to it. It writes nothing.",
        exitCodeList = {"0:It is ready", "1:It is not", CommandException.USAGE_HELP, CommandException.FAILED_HELP})
final class WhyCommand implements Callable<Integer> {

    @Parameters(
            paramLabel = "[KIND/]NAME",
            arity = "1..2",
            description = "A cluster, or another resource as in queue/orders.")
    private List<String> words = new ArrayList<>();

    @Mixin
    private final KubectlOptions kubectl = new KubectlOptions();

    @Mixin
    private final Leaders.Options operator = new Leaders.Options();

    private final Cli.Context context;

    WhyCommand(Cli.Context context) {
        this.context = context;
    }

    @Override
    public Integer call() {
        String target = String.join("/", words);
        String[] parts = target.split("/", 2);
        Optional<Kind> kind = parts.length == 2 ? ResourceExplanation.kindNamed(parts[0]) : Optional.empty();
        KubectlOptions.Connection connection = kubectl.connect(context.version());
        Inspector server = connection.server();
        if (kind.isPresent()) {
            ResourceExplanation explanation = ResourceExplanation.of(server, connection.get(kind.get(), parts[1]));
            kubectl.print(context.out(), explanation, explanation::print);
            return explanation.ready() ? 0 : 1;
        }
        Leaders leaders = new Leaders(server, operator);
        KubeObject cluster = connection.cluster(target);
        Explanation explanation = Explanation.of(server, leaders, cluster);
        kubectl.print(context.out(), explanation, printer -> explanation.print(printer, cluster));
        return explanation.ready() ? 0 : 1;
    }
}
