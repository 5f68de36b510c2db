package dev.warrener.api.crd;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes the CRDs and the field references from the records in {@code dev.warrener.api}. Run by scripts/generate. */
public final class Generator {
    private static final String HEADER = "# Written by scripts/generate from the records in dev.warrener.api.\n";

    private Generator() {}

    public static void main(String[] args) throws IOException {
        Map<Path, String> files = new TreeMap<>(fieldReferences());
        Kinds.ALL.forEach(kind -> files.put(kind.file(), crd(kind)));
        for (Map.Entry<Path, String> file : files.entrySet()) {
            Files.createDirectories(file.getKey().getParent());
            Files.writeString(file.getKey(), file.getValue());
        }
    }

    static String crd(Kind kind) {
        return HEADER + Trees.YAML.writeValueAsString(kind.definition());
    }

    static Map<Path, String> fieldReferences() {
        return Map.of(
                Path.of("docs/fields.md"),
                FieldReference.of("Field reference", List.of(Kinds.CLUSTER)),
                Path.of("docs/backup-fields.md"),
                FieldReference.of("Backup field reference", Kinds.BACKUP),
                Path.of("docs/topology-fields.md"),
                FieldReference.ofTopology(Kinds.TOPOLOGY));
    }
}
