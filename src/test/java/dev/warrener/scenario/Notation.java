package dev.warrener.scenario;

import dev.warrener.scenario.Step.Await;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A scenario as one word for a shell, such as {@code create:3:0,scale:2/reacted+5,freeze:1:10/ready}. */
final class Notation {
    private static final Pattern CREATE = Pattern.compile("create:(\\d):(\\d)");
    private static final Pattern STEP = Pattern.compile("([^/]+)/(nothing|reacted|ready)(?:\\+(\\d+))?");

    private Notation() {}

    static String write(Scenario scenario) {
        List<String> words = new ArrayList<>();
        words.add(word("create", scenario.replicas(), scenario.classicHome()));
        scenario.steps().forEach(step -> words.add(write(step)));
        return String.join(",", words);
    }

    static String write(Step step) {
        String await = step.await().name().toLowerCase(Locale.ROOT);
        String pause = step.pauseSeconds() == 0 ? "" : "+" + step.pauseSeconds();
        return write(step.action()) + "/" + await + pause;
    }

    static String write(Action action) {
        if (action instanceof Action.Scale scale) {
            return word("scale", scale.replicas());
        } else if (action instanceof Action.Flip flip) {
            String counts = flip.counts().stream().map(String::valueOf).collect(Collectors.joining("-"));
            return word("flip", counts, flip.pauseSeconds());
        } else if (action instanceof Action.Configure configure) {
            return word("configure", configure.heartbeat());
        } else if (action instanceof Action.Misspell) {
            return "misspell";
        } else if (action instanceof Action.Upgrade upgrade) {
            return word("upgrade", upgrade.version());
        } else if (action instanceof Action.Grow grow) {
            return word("grow", grow.gibibytes());
        } else if (action instanceof Action.Move move) {
            return word("move", move.storageClass());
        } else if (action instanceof Action.BackUp) {
            return "back-up";
        } else if (action instanceof Action.Rotate) {
            return "rotate";
        } else if (action instanceof Action.Drain drain) {
            return word("drain", drain.ordinal());
        } else if (action instanceof Action.DeletePod delete) {
            return word("delete-pod", delete.ordinal());
        } else if (action instanceof Action.DeleteStatefulSet) {
            return "delete-statefulset";
        } else if (action instanceof Action.LoseVolume lose) {
            return word("lose-volume", lose.ordinal());
        } else if (action instanceof Action.Freeze freeze) {
            return word("freeze", freeze.ordinal(), freeze.seconds());
        } else if (action instanceof Action.Alarm alarm) {
            return word("alarm", alarm.ordinal(), alarm.seconds());
        } else if (action instanceof Action.Replace replace) {
            return word("replace", replace.replicas());
        } else if (action instanceof Action.OldExport export) {
            return word("old-export", export.afterStep());
        } else if (action instanceof Action.KillOperator kill) {
            return word("kill-operator", kill.secondsDown());
        }
        throw new IllegalArgumentException("There is no notation for " + action);
    }

    private static String word(Object... parts) {
        return Arrays.stream(parts).map(String::valueOf).collect(Collectors.joining(":"));
    }

    static Scenario read(String version, String text) {
        List<String> words = List.of(text.strip().split("[,\\s]+", -1));
        Matcher create = CREATE.matcher(words.get(0));
        if (!create.matches()) {
            throw new IllegalArgumentException("A scenario starts with create:REPLICAS:NODE, not " + words.get(0));
        }
        List<Step> steps = words.stream().skip(1).map(Notation::readStep).toList();
        return new Scenario(version, Integer.parseInt(create.group(1)), Integer.parseInt(create.group(2)), steps);
    }

    private static Step readStep(String word) {
        Matcher step = STEP.matcher(word);
        if (!step.matches()) {
            throw new IllegalArgumentException("A step ends in /nothing, /reacted or /ready, unlike " + word);
        }
        Action action;
        try {
            action = readAction(step.group(1).split(":", -1));
        } catch (IndexOutOfBoundsException | NumberFormatException e) {
            throw new IllegalArgumentException("An argument is missing or is no number in " + word, e);
        }
        if (!write(action).equals(step.group(1))) {
            throw new IllegalArgumentException("There are too many arguments in " + word);
        }
        Await await = Await.valueOf(step.group(2).toUpperCase(Locale.ROOT));
        return new Step(action, await, step.group(3) == null ? 0 : Integer.parseInt(step.group(3)));
    }

    private static Action readAction(String[] parts) {
        return switch (parts[0]) {
            case "scale" -> new Action.Scale(Integer.parseInt(parts[1]));
            case "flip" -> new Action.Flip(Integer.parseInt(parts[2]), readCounts(parts[1]));
            case "configure" -> new Action.Configure(Integer.parseInt(parts[1]));
            case "misspell" -> new Action.Misspell();
            case "upgrade" -> new Action.Upgrade(parts[1]);
            case "grow" -> new Action.Grow(Integer.parseInt(parts[1]));
            case "move" -> new Action.Move(parts[1]);
            case "back-up" -> new Action.BackUp();
            case "rotate" -> new Action.Rotate();
            case "drain" -> new Action.Drain(Integer.parseInt(parts[1]));
            case "delete-pod" -> new Action.DeletePod(Integer.parseInt(parts[1]));
            case "delete-statefulset" -> new Action.DeleteStatefulSet();
            case "lose-volume" -> new Action.LoseVolume(Integer.parseInt(parts[1]));
            case "freeze" -> new Action.Freeze(Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
            case "alarm" -> new Action.Alarm(Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
            case "replace" -> new Action.Replace(Integer.parseInt(parts[1]));
            case "old-export" -> new Action.OldExport(Integer.parseInt(parts[1]));
            case "kill-operator" -> new Action.KillOperator(Integer.parseInt(parts[1]));
            default -> throw new IllegalArgumentException("No action is called " + parts[0]);
        };
    }

    private static List<Integer> readCounts(String text) {
        return Arrays.stream(text.split("-", -1)).map(Integer::valueOf).toList();
    }
}
