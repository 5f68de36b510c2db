package dev.warrener.broker;

import java.util.List;

/**
 * A cluster's {@code additionalConfig}. The upstream operator reads it as INI, so manifests have forms that RabbitMQ
 * would take literally or not at all. Those are rewritten to what they mean, and the rest is left to {@link ConfFile}.
 *
 * @param cutAtHash the keys whose value has a {@code #} directly after it, which may have been meant as part of it
 * @param withSemicolon the keys whose value has a {@code ;} that may or may not start a comment
 */
public record AdditionalConfig(ConfFile file, List<String> cutAtHash, List<String> withSemicolon) {
    /** What a {@code ;} is that could be either. */
    public enum Semicolon {
        PART_OF_THE_VALUE,
        STARTS_A_COMMENT
    }

    /** Throws a {@link ConfFile.SyntaxException} where RabbitMQ would refuse to start. */
    public static AdditionalConfig parse(String typed, Semicolon doubtful) {
        IniReader reader = new IniReader(ConfFile.plainText(typed), doubtful);
        ConfFile file = ConfFile.parse(reader.asConf());
        return new AdditionalConfig(file, List.copyOf(reader.cutAtHash), List.copyOf(reader.withSemicolon));
    }

    public static AdditionalConfig parse(String typed) {
        return parse(typed, Semicolon.PART_OF_THE_VALUE);
    }

    /** For a RabbitMQ that takes single quotes as part of a value. */
    public AdditionalConfig withoutNeedlessQuotes() {
        List<ConfFile.Entry> entries = file.entries().stream()
                .map(entry -> entry instanceof ConfFile.Setting setting && IniReader.needsNoQuotes(setting.value())
                        ? new ConfFile.Setting(setting.key(), setting.value())
                        : entry)
                .toList();
        return new AdditionalConfig(new ConfFile(entries), cutAtHash, withSemicolon);
    }
}
