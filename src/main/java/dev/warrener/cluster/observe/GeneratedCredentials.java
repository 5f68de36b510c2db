package dev.warrener.cluster.observe;

import java.security.SecureRandom;
import java.util.Base64;

/** Fresh credentials, drawn ahead so that planning needs no randomness. */
public record GeneratedCredentials(String cookie, String username, String password) {
    private static final SecureRandom RANDOM = new SecureRandom();

    public static GeneratedCredentials draw() {
        return new GeneratedCredentials(token(), "default_user_" + token().substring(0, 19), token());
    }

    private static String token() {
        byte[] bytes = new byte[24];
        RANDOM.nextBytes(bytes);
        return Base64.getUrlEncoder().encodeToString(bytes);
    }

    @Override
    public String toString() {
        return "GeneratedCredentials[hidden]";
    }
}
