package dev.warrener.cluster.render;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.cluster.BrokerConfig;
import dev.warrener.broker.ConfFile;
import java.util.List;
import java.util.stream.Stream;

/** The configuration files that the operator does not parse. The user's text reaches the broker as it is, line ends aside. */
enum VerbatimFile {
    ENV("rabbitmq-env.conf"),
    ADVANCED("advanced.config"),
    INET("erl_inetrc"),
    INTER_NODE_TLS(Distribution.OPTIONS_FILE);

    private final String fileName;

    VerbatimFile(String fileName) {
        this.fileName = fileName;
    }

    String fileName() {
        return fileName;
    }

    /** A file of comments alone counts as none, since mounting it would restart the pods for nothing. */
    static List<VerbatimFile> present(ClusterModel model) {
        return Stream.of(values())
                .filter(file -> !file.meaning(model).isEmpty())
                .toList();
    }

    String text(ClusterModel model) {
        BrokerConfig config = model.spec().rabbitmq();
        String typed = switch (this) {
            case ENV -> config.envConfig();
            case ADVANCED -> config.advancedConfig();
            case INET -> config.erlangInetConfig();
            case INTER_NODE_TLS -> Distribution.usesTls(model) ? Distribution.OPTIONS : "";
        };
        String added = this == ENV && Distribution.usesTls(model) ? Distribution.variables(model) : "";
        return ConfFile.plainText(requireNonNullElse(typed, "")) + added;
    }

    /** The text without what its reader ignores. */
    String meaning(ClusterModel model) {
        return Comments.stripped(text(model), this == ENV);
    }
}
