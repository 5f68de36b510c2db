package dev.warrener.job;

/** Why a Job has failed or cannot start: a fixed word for programs, and a sentence for people. */
public record JobFailure(String reason, String message) {}
