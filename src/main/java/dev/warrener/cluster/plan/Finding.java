package dev.warrener.cluster.plan;

/** Something that the status should say: a fixed word for programs, and a sentence for people. */
record Finding(String reason, String message) {}
