package dev.warrener.topology.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warrener.broker.Credentials;
import dev.warrener.kube.Json;
import dev.warrener.topology.model.Login;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a user logs in with. The broker is only ever sent a hash, and a check needs neither a write nor a login. */
sealed interface Password {
    String SHA_256 = "rabbit_password_hashing_sha256";
    String SHA_512 = "rabbit_password_hashing_sha512";
    int SALT_BYTES = 4;

    /** Whether the user's row in the broker has this password. */
    boolean matches(JsonNode row);

    /** The fields of a PUT. */
    ObjectNode fields();

    String secret();

    /**
     * A password in the clear.
     *
     * @param stored as the Secret has it, perhaps with the line end that {@code echo} adds
     */
    record Plain(String stored) implements Password, Login.PlainPassword {
        private static final SecureRandom RANDOM = new SecureRandom();
        private static final int GENERATED_BYTES = 24;

        /** A random user name or password. */
        static String random() {
            byte[] bytes = new byte[GENERATED_BYTES];
            RANDOM.nextBytes(bytes);
            return Base64.getUrlEncoder().encodeToString(bytes);
        }

        @Override
        public String secret() {
            return Credentials.withoutLineEnd(stored);
        }

        /** A password that another operator set with its line end is in use like that, and stays. */
        @Override
        public boolean matches(JsonNode row) {
            return isIn(row, secret()) || isIn(row, stored);
        }

        @Override
        public String inUseBy(JsonNode user) {
            return isIn(user, stored) ? stored : secret();
        }

        private static boolean isIn(JsonNode row, String password) {
            String live = Json.text(row, "/password_hash");
            byte[] salt = Arrays.copyOf(decode(live), SALT_BYTES);
            String algorithm = Json.text(row, "/hashing_algorithm").equals(SHA_256) ? "SHA-256" : "SHA-512";
            return hash(algorithm, salt, password).equals(live);
        }

        @Override
        public ObjectNode fields() {
            byte[] salt = new byte[SALT_BYTES];
            RANDOM.nextBytes(salt);
            return new Hashed(hash("SHA-512", salt, secret()), SHA_512).fields();
        }

        private static String hash(String algorithm, byte[] salt, String password) {
            try {
                MessageDigest digest = MessageDigest.getInstance(algorithm);
                digest.update(salt);
                byte[] sum = digest.digest(password.getBytes(UTF_8));
                byte[] salted = Arrays.copyOf(salt, SALT_BYTES + sum.length);
                System.arraycopy(sum, 0, salted, SALT_BYTES, sum.length);
                return Base64.getEncoder().encodeToString(salted);
            } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public String toString() {
            return "Password[hidden]";
        }
    }

    /** Whatever password the user has. One that is created with this has none. */
    record Kept() implements Password {
        @Override
        public boolean matches(JsonNode row) {
            return true;
        }

        @Override
        public ObjectNode fields() {
            return new Hashed("", SHA_512).fields();
        }

        @Override
        public String secret() {
            return "";
        }
    }

    /**
     * A salted hash.
     *
     * @param secret the hash; empty for a user who cannot log in with a password
     */
    record Hashed(String secret, String algorithm) implements Password {
        /** The hash's length tells the algorithm. White space is ignored, since {@code base64} wraps its lines. */
        static Optional<Password> of(String typed) {
            String hash = typed.replaceAll("[\\s\\uFEFF]", "");
            byte[] bytes = decode(hash);
            String plain = Base64.getEncoder().encodeToString(bytes);
            if (hash.isEmpty() || bytes.length == SALT_BYTES + 64) {
                return Optional.of(new Hashed(plain, SHA_512));
            }
            return bytes.length == SALT_BYTES + 32 ? Optional.of(new Hashed(plain, SHA_256)) : Optional.empty();
        }

        @Override
        public boolean matches(JsonNode row) {
            String live = Json.text(row, "/password_hash");
            if (secret.isEmpty()) {
                // A user that was created with no hash has that of the empty password, which the broker never accepts.
                return live.isEmpty() || new Plain("").matches(row);
            }
            return live.equals(secret) && Json.text(row, "/hashing_algorithm").equals(algorithm);
        }

        @Override
        public ObjectNode fields() {
            return Json.object().put("password_hash", secret).put("hashing_algorithm", algorithm);
        }

        @Override
        public String toString() {
            return "Password[hidden]";
        }
    }

    private static byte[] decode(String base64) {
        try {
            return Base64.getDecoder().decode(base64);
        } catch (IllegalArgumentException notBase64) {
            // No bytes match no password and no valid hash, which the callers report.
            return new byte[0];
        }
    }
}
