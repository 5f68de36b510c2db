package dev.warrener.broker;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A broker user. */
public record Credentials(String username, String password) {
    public static final String CONF_KEY = "default_user.conf";

    /** Stands in where no login is known or none is needed. */
    public static final Credentials NONE = new Credentials("", "");

    /** RabbitMQ takes any {@code word:text} for an encrypted password, quoted or not. Only one word says so. */
    private static final Pattern MISTAKEN_FOR_ENCRYPTED = Pattern.compile("(?!encrypted:)\\w++:.");

    /** From a Secret's {@code username} and {@code password}, else from its {@code default_user.conf}. */
    public static Optional<Credentials> fromSecret(Map<String, String> values) {
        String username = withoutLineEnd(values.getOrDefault("username", ""));
        String password = withoutLineEnd(values.getOrDefault("password", ""));
        if (username.isEmpty() || password.isEmpty()) {
            return fromConf(values.getOrDefault(CONF_KEY, ""));
        }
        return Optional.of(new Credentials(username, password));
    }

    public static Optional<Credentials> fromConf(String text) {
        try {
            ConfFile conf = ConfFile.parse(text);
            return conf.value("default_user")
                    .flatMap(username ->
                            conf.value("default_pass").map(password -> new Credentials(username, password)));
        } catch (ConfFile.SyntaxException e) {
            // Such a file holds no usable credentials, which the caller reports.
            return Optional.empty();
        }
    }

    /** As {@code default_user.conf}; empty if that format cannot hold one of the two. */
    public Optional<String> asConf() {
        // RabbitMQ stores these two as Latin-1, which no client sends, or fails to start.
        boolean ascii = (username + password).chars().allMatch(character -> character < 128);
        if (!ascii || MISTAKEN_FOR_ENCRYPTED.matcher(password).lookingAt()) {
            return Optional.empty();
        }
        return ConfFile.quote(username)
                .flatMap(user -> ConfFile.quote(password)
                        .map(pass -> "default_user = " + user + "\ndefault_pass = " + pass + "\n"));
    }

    /** What {@code echo} and editors add to a value, and nobody means. */
    public static String withoutLineEnd(String value) {
        return value.replaceFirst("(?<![\\r\\n])[\\r\\n]++\\z", "");
    }

    @Override
    public String toString() {
        return "Credentials[hidden]";
    }
}
