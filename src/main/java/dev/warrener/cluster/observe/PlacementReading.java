package dev.warrener.cluster.observe;

import dev.warrener.broker.Placement;

import java.time.Instant;
import java.util.Optional;

/**
 * The latest inventory for one purpose, and what has happened since.
 *
 * @param subject tells which nodes it was taken for
 * @param placement empty if it could not be taken, or has been acted on and so is out of date
 * @param failure why the last attempt to take it or to act on it failed
 */
public record PlacementReading(
        Placement.Purpose purpose,
        String subject,
        Instant at,
        Optional<Placement> placement,
        Optional<String> failure) {}
