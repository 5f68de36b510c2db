package dev.warrener.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.regex.Pattern;

/** Where an object is, or would be. */
public record Ref(Kind kind, String namespace, String name) {
    private static final Pattern NOT_A_NAME = Pattern.compile("(?s)\\.{0,2}|.*[/%].*");

    /** One segment of a path, or one value of a query, whatever it holds. */
    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    public String path() {
        return kind.path(namespace) + "/" + encode(name);
    }

    /** No object has such a name, and its path would be that of something else, such as the whole collection. */
    public boolean isAddressable() {
        return !NOT_A_NAME.matcher(name).matches();
    }

    /** Whether an object could have this name at all. The API server answers a read of another with an error. */
    public boolean isValid() {
        return namespace.matches("[a-z0-9][-a-z0-9]{0,62}") && name.matches("[a-z0-9][-.a-z0-9]{0,252}");
    }

    /** As a message to the people in its namespace names it. */
    public String label() {
        return kind + " " + name;
    }

    @Override
    public String toString() {
        return kind + " " + namespace + "/" + name;
    }
}
