package dev.warrener.topology.model;

import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** What has been read from a broker. */
public interface Observed {
    /** The object's row, or nothing if it does not exist. Throws a {@link Problem} if that could not be found out. */
    Optional<JsonNode> row(ObjectKey key);

    /** Whether the user is known to have the declared password, for a broker that does not show its hash. */
    default boolean knowsPassword() {
        return false;
    }

    record WithKnownPassword(Observed rows) implements Observed {
        @Override
        public Optional<JsonNode> row(ObjectKey key) {
            return rows.row(key);
        }

        @Override
        public boolean knowsPassword() {
            return true;
        }
    }
}
