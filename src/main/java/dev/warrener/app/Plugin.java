package dev.warrener.app;

import dev.warrener.cli.Cli;
import java.io.PrintStream;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The entry point of {@code kubectl warrener}. It has only the commands, so that no typing mistake starts an operator. */
public final class Plugin {

    private static final Set<String> HELP = Set.of("help", "--help", "-h");
    private static final Set<String> VERSION = Set.of("version", "--version", "-V");

    private Plugin() {}

    public static void main(String[] args) {
        List<String> arguments = List.of(args);
        System.exit(Cli.commandIn(arguments).map(Main::runCommand).orElseGet(() -> withoutCommand(arguments)));
    }

    private static int withoutCommand(List<String> arguments) {
        String first = arguments.isEmpty() ? "help" : arguments.get(0);
        if (VERSION.contains(first)) {
            System.out.println("warrener " + Main.version());
            return 0;
        }
        PrintStream out = HELP.contains(first) ? System.out : System.err;
        out.println("Usage: kubectl warrener COMMAND [FLAG...]. Each command has its own --help.");
        Stream.of(Cli.summaries()).forEach(out::println);
        return HELP.contains(first) ? 0 : 2;
    }
}
