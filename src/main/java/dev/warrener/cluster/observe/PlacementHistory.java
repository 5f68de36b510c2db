package dev.warrener.cluster.observe;

import dev.warrener.broker.Placement;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where one cluster's queues were last found to have their members, and how the changes to that have gone. */
public final class PlacementHistory {
    private static final int QUICK_REPEATS = 5;
    private static final Duration BETWEEN_REPEATS = Duration.ofSeconds(30);

    private final Map<Placement.Purpose, PlacementReading> readings = new EnumMap<>(Placement.Purpose.class);
    private int failedChangesInARow;
    private Moved moved = new Moved(List.of(), 0, Instant.EPOCH);

    /** The latest moves, and how many times in a row they have been made. */
    private record Moved(List<Placement.Move> moves, int times, Instant at) {}

    public Optional<PlacementReading> reading(Placement.Purpose purpose) {
        return Optional.ofNullable(readings.get(purpose));
    }

    public void setPlacement(PlacementReading latest) {
        readings.put(latest.scope().purpose(), latest);
        if (latest.failure().isPresent()) {
            failedChangesInARow++;
        } else if (latest.placement().isEmpty()) {
            failedChangesInARow = 0;
        }
    }

    /** Counts the readings and changes of membership that have failed since a change last went well. */
    public int failedChangesInARow() {
        return failedChangesInARow;
    }

    public void moved(List<Placement.Move> moves, Instant at) {
        moved = new Moved(moves, moved.moves().equals(moves) ? moved.times() + 1 : 1, at);
    }

    /** When these moves may be made again. The broker may accept a move again and again, to no effect. */
    public Instant repeatableAt(List<Placement.Move> moves) {
        boolean futile = moved.moves().equals(moves) && moved.times() >= QUICK_REPEATS;
        return futile ? moved.at().plus(BETWEEN_REPEATS) : Instant.EPOCH;
    }

    void forget(Placement.Purpose purpose) {
        readings.remove(purpose);
    }

    int entries() {
        return readings.values().stream()
                .flatMap(reading -> reading.placement().stream())
                .mapToInt(Placement::entries)
                .sum();
    }

    void dropAnswers(String why) {
        readings.replaceAll((purpose, reading) ->
                new PlacementReading(reading.scope(), reading.at(), Optional.empty(), Optional.of(why)));
    }
}
