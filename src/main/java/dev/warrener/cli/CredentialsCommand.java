package dev.warrener.cli;

import dev.warrener.broker.Credentials;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.SecretData;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = "Prints the default user's name and password. It writes nothing.",
        exitCodeList = {"0:They are printed", CommandException.USAGE_HELP, CommandException.FAILED_HELP})
final class CredentialsCommand implements Callable<Integer> {

    @Parameters(paramLabel = "NAME", description = "The cluster.")
    private String name = "";

    @Mixin
    private final KubectlOptions kubectl = new KubectlOptions();

    private final Cli.Context context;

    CredentialsCommand(Cli.Context context) {
        this.context = context;
    }

    @Override
    public Integer call() {
        KubectlOptions.Connection connection = kubectl.connect(context.version());
        KubeObject cluster = connection.cluster(name);
        String secret = cluster.at("/status/binding/name").asString("");
        Credentials login;
        if (!secret.isEmpty()) {
            Ref ref = Kind.SECRET.ref(connection.namespace(), secret);
            login = connection
                    .server()
                    .readOrSetAside(ref)
                    .flatMap(
                            found -> Credentials.fromSecret(SecretData.of(found).values()))
                    .orElseThrow(() -> CommandException.failed(ref + " does not exist, or has no user"));
        } else {
            login = connection.server().pods().mountedLogin(cluster);
        }
        kubectl.print(context.out(), login, printer -> {
            printer.line(0, "username: " + login.username());
            printer.line(0, "password: " + login.password());
        });
        return 0;
    }
}
