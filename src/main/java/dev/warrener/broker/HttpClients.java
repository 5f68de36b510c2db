package dev.warrener.broker;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.warrener.limit.MemoryBudget;
import dev.warrener.limit.Reservation;
import dev.warrener.limit.TimeShares;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.TrustOptions;
import io.vertx.ext.web.client.WebClient;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** One web client for all plain connections, and one for each namespace and set of certificates. */
final class HttpClients {
    private record TlsMaterial(
            String namespace, boolean sni, String trustedPem, Optional<Endpoint.ClientCertificate> certificate) {
        /** A parsed certificate is several times the size of its text. */
        long weight() {
            int own = certificate
                    .map(pem -> pem.chain().length() + pem.key().length())
                    .orElse(0);
            return BYTES_PER_TLS_CLIENT + 8L * (trustedPem.length() + own);
        }
    }

    private record Kept(WebClient client, Reservation memory) {
        void close() {
            memory.release();
            client.close();
        }
    }

    private static final int MOST_TLS_CLIENTS = 64;
    private static final int BYTES_PER_TLS_CLIENT = 100_000;

    /** Longer than any request that the client may still be serving. */
    private static final Duration RETIREMENT = Duration.ofMinutes(1);

    private static final Pattern IP_ADDRESS = Pattern.compile("[\\d.]+|.*:.*");

    private final Vertx vertx;
    private final Scheduler loop;
    private final MemoryBudget budget;
    private final TimeShares time;
    private final TrustedRoots roots;
    private final WebClient plain;
    private final Map<TlsMaterial, Kept> secure = new LinkedHashMap<>(16, 0.75f, true);

    HttpClients(Vertx vertx, Scheduler loop, MemoryBudget budget, TimeShares time) {
        this.vertx = vertx;
        this.loop = loop;
        this.budget = budget;
        this.time = time;
        roots = new TrustedRoots(vertx.fileSystem(), loop);
        plain = create(new HttpClientOptions());
    }

    Single<WebClient> of(Endpoint endpoint) {
        if (!endpoint.tls()) {
            return Single.just(plain);
        }
        // SNI may not carry an address, and the JDK refuses to put an IPv6 one there.
        boolean sni = !IP_ADDRESS.matcher(endpoint.hostName()).matches();
        TlsMaterial material =
                new TlsMaterial(endpoint.namespace(), sni, endpoint.trustedPem(), endpoint.clientCertificate());
        return roots.loaded().andThen(findOrMake(material));
    }

    /** Reading certificates takes long enough for hundreds of brokers to hold up the event loop. */
    private Single<WebClient> findOrMake(TlsMaterial material) {
        return Single.defer(() -> {
            Kept kept = secure.get(material);
            if (kept != null) {
                return Single.just(kept.client());
            }
            long pause = time.pauseFor(material.namespace()).toMillis();
            return pause > 0
                    ? Completable.timer(pause, MILLISECONDS, loop).andThen(findOrMake(material))
                    : Single.just(keep(material, time.spend(material.namespace(), () -> make(material))));
        });
    }

    private WebClient keep(TlsMaterial material, WebClient client) {
        Kept kept = new Kept(client, budget.forWork(material.namespace(), () -> {
            secure.values().removeIf(other -> other.client().equals(client));
            client.close();
        }));
        secure.put(material, kept);
        if (secure.size() > MOST_TLS_CLIENTS) {
            retireOne();
        }
        kept.memory().resize(material.weight());
        return client;
    }

    /** Retires the client that has been idle longest, in the namespace that has most clients. */
    private void retireOne() {
        Map<String, Long> counts = secure.keySet().stream().collect(groupingBy(TlsMaterial::namespace, counting()));
        Long most = Collections.max(counts.values());
        secure.keySet().stream()
                .filter(material -> most.equals(counts.get(material.namespace())))
                .findFirst()
                .map(secure::remove)
                .ifPresent(retired -> loop.scheduleDirect(retired::close, RETIREMENT.toMillis(), MILLISECONDS));
    }

    private WebClient make(TlsMaterial material) throws GeneralSecurityException, IOException {
        HttpClientOptions options = new HttpClientOptions()
                .setForceSni(material.sni())
                .setTrustOptions(TrustOptions.wrap(roots.plus(material.trustedPem())));
        material.certificate()
                .ifPresent(own -> options.setKeyCertOptions(new PemKeyCertOptions()
                        .setCertValue(Buffer.buffer(own.chain()))
                        .setKeyValue(Buffer.buffer(own.key()))));
        return create(options);
    }

    private WebClient create(HttpClientOptions options) {
        options.setKeepAliveTimeout(Transport.KEEP_ALIVE_SECONDS);
        return WebClient.wrap(vertx.createHttpClient(options)).addInterceptor(HttpExchange::intercept);
    }
}
