package dev.warrener.api.cluster;

import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.Matches;
import dev.warrener.api.Schema.MaxItems;
import dev.warrener.api.Schema.MaxLength;
import dev.warrener.api.Schema.Rule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code spec.rabbitmq}. Lengths count Unicode code points, as the API server does. */
public record BrokerConfig(
        @Doc("Plugins to enable besides peer discovery, management and Prometheus. A change is applied to the"
                + " running nodes, unless it adds a port: that takes a rolling restart.")
        @MaxItems(BrokerConfig.MAX_PLUGINS)
        List<@MaxLength(BrokerConfig.MAX_PLUGIN_NAME_LENGTH) @Matches(BrokerConfig.PLUGIN_NAME_PATTERN) String>
                additionalPlugins,

        @Doc("Settings in the format of `rabbitmq.conf`. They win over the operator's own.")
        @MaxLength(BrokerConfig.MAX_CONFIG_LENGTH)
        @Nullable
        String additionalConfig,

        @Doc("The content of `advanced.config`, in Erlang terms.") @MaxLength(BrokerConfig.MAX_CONFIG_LENGTH) @Nullable
        String advancedConfig,

        @Doc("The content of `rabbitmq-env.conf`.")
        @MaxLength(BrokerConfig.MAX_CONFIG_LENGTH)
        @Rule(
                rule = "!(self.contains('`') || self.contains('$('))",
                message = "a shell reads this file, so `$(` and backticks are not allowed")
        @Nullable
        String envConfig,

        @Doc("The content of `erl_inetrc`, which sets how Erlang resolves names, for example over IPv6.")
        @MaxLength(BrokerConfig.MAX_INET_CONFIG_LENGTH)
        @Nullable
        String erlangInetConfig) {

    public static final int MAX_PLUGINS = 100;
    public static final int MAX_PLUGIN_NAME_LENGTH = 100;
    public static final String PLUGIN_NAME_PATTERN = "^\\w+$";
    public static final int MAX_CONFIG_LENGTH = 100_000;
    public static final int MAX_INET_CONFIG_LENGTH = 2_000;

    static final BrokerConfig EMPTY = new BrokerConfig(List.of(), null, null, null, null);

    public BrokerConfig {
        additionalPlugins = Absent.asEmpty(additionalPlugins);
        additionalConfig = Absent.ifEmpty(additionalConfig);
        advancedConfig = Absent.ifEmpty(advancedConfig);
        envConfig = Absent.ifEmpty(envConfig);
        erlangInetConfig = Absent.ifEmpty(erlangInetConfig);
    }
}
