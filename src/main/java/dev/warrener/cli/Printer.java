package dev.warrener.cli;

import dev.warrener.kube.Json;
import java.io.PrintWriter;
import java.util.Collection;

/** Text for a terminal. What it shows comes from files and from the cluster, so control characters are taken out. */
record Printer(PrintWriter out) {

    static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}]", "?");
    }

    void line(int depth, String text) {
        out.println("  ".repeat(depth) + printable(text));
    }

    void labelled(int depth, String label, Collection<String> texts) {
        texts.forEach(text -> line(depth, label + ": " + text));
    }

    void json(Object report) {
        out.println(Json.tree(report).toPrettyString());
    }

    static String count(long number, String thing) {
        return number + " " + thing + (number == 1 ? "" : "s");
    }
}
