package dev.warrener.cluster.observe;

import dev.warrener.broker.Inventory;
import java.time.Instant;
import java.util.Optional;

/**
 * The latest inventory for one purpose, and what has happened since.
 *
 * @param subject tells which nodes it was taken for
 * @param inventory empty if it could not be taken, or has been acted on and so is out of date
 * @param trouble why the last attempt to take it or to act on it failed
 */
public record Stock(
        Inventory.Purpose purpose,
        String subject,
        Instant at,
        Optional<Inventory> inventory,
        Optional<String> trouble) {}
