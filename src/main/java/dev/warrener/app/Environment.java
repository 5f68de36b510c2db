package dev.warrener.app;

import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** Lets every flag be set by a variable of the same name: {@code --lease-duration} by {@code LEASE_DURATION}. */
record Environment(Map<String, String> variables) implements IDefaultValueProvider {
    /** Templating tools leave an unset value empty, and often with a line end after it. */
    @Override
    public @Nullable String defaultValue(ArgSpec argument) {
        if (!(argument instanceof OptionSpec option) || option.usageHelp() || option.versionHelp()) {
            return null;
        }
        String value = variables.getOrDefault(variableFor(option), "").strip();
        return value.isEmpty() ? null : value;
    }

    /** One line, which also names the variable if the value may have come from one. */
    String explain(ParameterException error) {
        String line = String.valueOf(error.getMessage()).replaceAll("\\s+", " ");
        if (error.getArgSpec() instanceof OptionSpec option && defaultValue(option) != null) {
            return line + " (see " + variableFor(option) + ")";
        }
        return line;
    }

    private static String variableFor(OptionSpec option) {
        return option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
    }
}
