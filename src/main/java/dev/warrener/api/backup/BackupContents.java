package dev.warrener.api.backup;

/** What a backup holds, spelled as manifests spell it. */
public enum BackupContents {
    Definitions,
    Everything
}
