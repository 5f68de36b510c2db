package dev.warrener.topology.access;

import java.nio.file.Path;
import java.util.Optional;

/**
 * How Vault is reached, and for whom.
 *
 * @param address the server's URL, or "" if there is none
 * @param namespace a Vault Enterprise namespace, or ""
 * @param tokenFile the service account's token, which the operator logs in with
 */
public record VaultSettings(
        String address,
        Optional<Path> caFile,
        String namespace,
        String authPath,
        String role,
        Path tokenFile,
        VaultPaths allowed) {}
