package dev.warrener.topology.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Json;
import dev.warrener.testing.Manifests;
import dev.warrener.topology.model.Link;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.schedule.LinkHistory;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class LinksTest {
    private static final Link STARTING = new Link(Link.State.STARTING, "connecting");
    private static final Link RUNNING = new Link(Link.State.RUNNING, "");
    private static final Link REFUSED = new Link(Link.State.DOWN, "refused");
    private static final Link UNREACHABLE = new Link(Link.State.DOWN, "unreachable");

    private final List<Link> written = new ArrayList<>();
    private LinkHistory history = new LinkHistory();
    private Instant now = Instant.EPOCH;

    @Test
    void anOrdinaryStartIsNotReportedButALongOneIs() {
        see(STARTING, STARTING, RUNNING, STARTING, RUNNING);
        assertThat(written).containsExactly(RUNNING);

        see(STARTING, STARTING, STARTING, STARTING, STARTING);
        assertThat(written).containsExactly(RUNNING, STARTING);
    }

    @Test
    void aLinkThatKeepsFailingIsWrittenOnceForEachReason() {
        for (int attempt = 0; attempt < 20; attempt++) {
            see(STARTING, REFUSED, STARTING, UNREACHABLE);
        }
        history = new LinkHistory();
        see(STARTING, STARTING, STARTING, STARTING, STARTING, UNREACHABLE, RUNNING);

        assertThat(written).containsExactly(REFUSED, UNREACHABLE, RUNNING);
    }

    @Test
    void aLinkThatIsDownBecomesUnknownOnlyOnceItHasNotBeenShownForLong() {
        Link hidden = new Link(Link.State.NOT_REPORTED, "hidden");
        see(REFUSED, hidden, hidden, REFUSED, hidden, hidden);
        assertThat(written).containsExactly(REFUSED);

        see(hidden, hidden, REFUSED);
        assertThat(written).containsExactly(REFUSED, hidden, REFUSED);
    }

    @Test
    void anOldReasonDoesNotOutliveAWrite() {
        see(REFUSED);
        history.restarted(now);
        see(RUNNING, STARTING, STARTING, STARTING, STARTING);

        assertThat(written).containsExactly(REFUSED, STARTING);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{error,{bad_uri,\"amqp://u:hu%22sh@a\"}}",
                "{auth_failure,<<\"hu\\\"sh\">>}",
                "no way in with hu%22sh",
                "{badarg,<<104,117,34,115,104>>}",
                "{keyfile,\"hush-key\"}"
            })
    void aReasonNeverShowsAPassword(String reason) {
        assertThat(shovelThatSays(reason).message()).doesNotContain("hu", "104").contains("the shovel is down");
    }

    @Test
    void whatDiffersInEachAttemptIsLeftOut() {
        assertThat(shovelThatSays("{noproc,\n  <0.12.0>, #Ref<0.1.2.3>}"))
                .isEqualTo(shovelThatSays("{noproc, <0.977.0>, #Ref<0.4.5.6>}"));
    }

    @Test
    void theWorstLinkOfAnUpstreamIsNamedInAnyOrder() {
        List<LinkRows.Worst> links = Stream.of(
                        "{exchange: a, status: running}",
                        "{queue: c, status: error, error: econnrefused}",
                        "{exchange: b, status: shutdown, error: value_zero}",
                        "{exchange: a2, status: starting}")
                .map(row -> LinkRows.read(ObjectType.UPSTREAMS, Manifests.parseOne(row)))
                .toList();
        Optional<LinkRows.Worst> worst = links.stream().reduce(LinkRows.Worst::or);

        assertThat(links.stream().reduce((one, other) -> other.or(one))).isEqualTo(worst);
        assertThat(LinkRows.describe(ObjectType.UPSTREAMS, worst, List.of()).message())
                .startsWith("the link of exchange \"b\" is down: value_zero");
        assertThat(LinkRows.describe(ObjectType.UPSTREAMS, Optional.empty(), List.of())
                        .readyState()
                        .isReady())
                .isTrue();
    }

    private static Link shovelThatSays(String reason) {
        JsonNode row = Json.object().put("state", "terminated").put("reason", reason);
        return LinkRows.describe(
                ObjectType.SHOVELS,
                Optional.of(LinkRows.read(ObjectType.SHOVELS, row)),
                List.of("amqps://u:hu%22sh@a?password=hush-key"));
    }

    /** One look every three seconds. */
    private void see(Link... states) {
        for (Link seen : states) {
            Optional<Link> reported = written.stream().reduce((earlier, later) -> later);
            history.record(seen, reported, now, Duration.ofSeconds(6))
                    .filter(next -> !reported.equals(Optional.of(next)))
                    .ifPresent(written::add);
            now = now.plusSeconds(3);
        }
    }
}
