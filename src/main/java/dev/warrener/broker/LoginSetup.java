package dev.warrener.broker;

import dev.warrener.limit.Excerpt;
import java.util.List;
import java.util.Optional;

/**
 * How a node checks logins to its management API. It is asked for this, since the settings can come from many places.
 *
 * @param authenticators the back ends that check passwords
 * @param authorizers the back ends that give rights to a user whom the internal one has let in
 * @param hasUser whether the internal database has the user that was asked about
 */
public record LoginSetup(
        List<String> authenticators, List<String> authorizers, boolean hasUser, boolean importsDefinitions) {
    private static final String INTERNAL = "rabbit_auth_backend_internal";
    private static final String SET_A_PASSWORD = "Put a new password in the default user's Secret to have ";
    private static final int LONGEST_NAMES = 300;

    public static final String UNKNOWN_CAUSE = "their log says why. If the password was changed there, put a new one in"
            + " the default user's Secret to have it set";

    public LoginSetup {
        authenticators = List.copyOf(authenticators);
        authorizers = List.copyOf(authorizers);
    }

    /** The cause and the way out, where the reason in the broker's refusal tells them. */
    public static Optional<String> causeIn(String reason) {
        if (reason.contains("basic auth disabled")) {
            return Optional.of(
                    "management.disable_basic_auth is on, so no password is accepted. Turn that off to use one");
        }
        if (reason.contains("only log in via localhost")) {
            return Optional.of(
                    "it is one of the loopback_users. Take it off that list, or choose another default user");
        }
        if (reason.matches("Not (management|monitor|administrator) user")) {
            return Optional.of("it lacks the tag administrator. Give it that with rabbitmqctl set_user_tags, or in the"
                    + " back end or the definitions that it comes from");
        }
        return Optional.empty();
    }

    /** The cause and the way out, for a refusal that gives no reason. */
    public String causeOfRefusal() {
        if (!authenticators.contains(INTERNAL)) {
            return "they check logins only with %s, and not against their own users. To use it, add internal to auth_backends"
                    .formatted(named(authenticators));
        }
        if (!hasUser) {
            return (importsDefinitions
                            ? "definitions imported at boot have kept it from being created. "
                            : "they have no user of that name. ")
                    + SET_A_PASSWORD + "it created";
        }
        if (!authorizers.contains(INTERNAL)) {
            return "its rights come from %s, which may not know it, or else they have another password. Their log says which"
                    .formatted(named(authorizers));
        }
        return importsDefinitions
                ? "they have another password for it, which may come from the definitions imported at boot. Give it the"
                        + " same password there and in its Secret"
                : "they have another password for it. " + SET_A_PASSWORD + "it set";
    }

    private static String named(List<String> backends) {
        return Excerpt.of(String.join(" and ", backends), LONGEST_NAMES);
    }
}
