package dev.warrener.broker;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A RabbitMQ release. */
public record Version(int major, int minor, int patch) implements Comparable<Version> {
    private static final Version FIRST_UNKNOWN = new Version(4, 4, 0);

    /** A tag that starts with a year, or has a build number for its minor, is no release. */
    private static final Pattern LEADING_NUMBERS =
            Pattern.compile("v?(\\d{1,2})\\.(\\d{1,2})(?!\\d)(?:\\.(\\d{1,4}))?");

    private static final Comparator<Version> ORDER = Comparator.comparingInt(Version::major)
            .thenComparingInt(Version::minor)
            .thenComparingInt(Version::patch);

    /** Reads the start of a text such as {@code 4.1.3-management}. A missing patch number counts as 0. */
    public static Optional<Version> parse(String text) {
        Matcher numbers = LEADING_NUMBERS.matcher(text);
        if (!numbers.lookingAt()) {
            return Optional.empty();
        }
        return Optional.of(new Version(
                Integer.parseInt(numbers.group(1)),
                Integer.parseInt(numbers.group(2)),
                Integer.parseInt(requireNonNullElse(numbers.group(3), "0"))));
    }

    /** From the tag of an image reference, which may also have a registry port and a digest. */
    public static Optional<Version> ofImage(String image) {
        String named = image.replaceFirst("@.*", "");
        String lastPart = named.substring(named.lastIndexOf('/') + 1);
        int colon = lastPart.indexOf(':');
        return colon < 0 ? Optional.empty() : parse(lastPart.substring(colon + 1));
    }

    /** The first release of its series. */
    public Version series() {
        return new Version(major, minor, 0);
    }

    /** Its series as people write it, such as {@code 4.1}. */
    public String seriesName() {
        return major + "." + minor;
    }

    /** Whether it is of a later series than any whose internals the scripts in this package were written for. */
    public boolean isUnknown() {
        return isAtLeast(FIRST_UNKNOWN);
    }

    public boolean isAtLeast(Version other) {
        return compareTo(other) >= 0;
    }

    @Override
    public int compareTo(Version other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return major + "." + minor + "." + patch;
    }
}
