package dev.warrener.bench;

import java.util.List;
import java.util.stream.IntStream;

/** Four processes divide the clusters evenly, by a label. */
record ShardLoad(Site site, Figures figures) {
    private static final int SHARDS = 4;

    void run(int size) {
        Subject shards = site.operator();
        shards.multiply(IntStream.range(0, SHARDS)
                .mapToObj(number -> "SHARD_NAME=s%1$d SHARD_SELECTOR=shard=s%1$d".formatted(number))
                .toList());
        shards.start();
        site.awaitCalm();
        List<Double> empty = shards.peakMegabytesOfEach();

        Fleet fleet = new Fleet(site, size);
        fleet.create(cluster -> Fleet.manifest(cluster)
                .replace("\"metadata\":{", "\"metadata\":{\"labels\":{\"shard\":\"s" + cluster % SHARDS + "\"},"));
        fleet.boot();

        List<Double> full = shards.peakMegabytesOfEach();
        figures.add(
                size + " clusters in " + SHARDS + " shards: most added memory of one, MB",
                IntStream.range(0, SHARDS)
                        .mapToDouble(number -> full.get(number) - empty.get(number))
                        .max()
                        .orElseThrow());
    }
}
