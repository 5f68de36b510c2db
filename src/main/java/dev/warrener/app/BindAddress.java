package dev.warrener.app;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Where to listen: {@code host:port}, {@code :port} for all interfaces, or {@code 0} for nowhere. */
record BindAddress(String host, int port) {
    private static final BindAddress OFF = new BindAddress("", -1);
    private static final Pattern FORM = Pattern.compile("\\[?(.*?)]?:(\\d{1,5})");
    private static final int HIGHEST_PORT = 65_535;

    static BindAddress parse(String text) {
        if (text.equals("0")) {
            return OFF;
        }
        Matcher parts = FORM.matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > HIGHEST_PORT) {
            throw new TypeConversionException("'" + text + "' is not host:port, :port or 0");
        }
        return new BindAddress(parts.group(1).isEmpty() ? "0.0.0.0" : parts.group(1), Integer.parseInt(parts.group(2)));
    }

    boolean isOff() {
        return equals(OFF);
    }

    @Override
    public String toString() {
        return isOff() ? "0" : host + ":" + port;
    }
}
