package dev.warrener.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.warrener.kube.Json;
import dev.warrener.limit.TooLargeException;
import dev.warrener.testing.Cost;
import dev.warrener.testing.HostileJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

class ResponseReaderTest {
    private static final long MOST_HELD = 40L << 20;

    @Provide
    Arbitrary<String> ordinary() {
        return HostileJson.ordinary();
    }

    @Provide
    Arbitrary<String> oversized() {
        return HostileJson.oversized();
    }

    @Provide
    Arbitrary<byte[]> damaged() {
        return HostileJson.damaged(ordinary().map(row -> "[{\"name\":\"a\"}," + row + "]"));
    }

    @Property(seed = "1", tries = 200)
    void rowsArriveAsTheyWereSent(
            @ForAll("ordinary") String first, @ForAll("ordinary") String second, @ForAll long chunking) {
        byte[] listing = ("[" + first + "," + second + "]").getBytes(UTF_8);
        List<JsonNode> rows = new ArrayList<>();

        assertThat(read(200, listing, Optional.of(rows::add), chunking).body().isArray())
                .isTrue();
        assertThat(rows).containsExactlyElementsOf(Json.parse(listing));
        assertThat(read(200, listing, Optional.empty(), chunking).body()).isEqualTo(Json.parse(listing));
    }

    @Property(seed = "1", tries = 30)
    void aRowPastALimitIsLeftOutAloneOrFailsTheListing(@ForAll("oversized") String row, @ForAll long chunking) {
        byte[] listing = ("[1," + row + ",2]").getBytes(UTF_8);
        List<String> heard = new ArrayList<>();
        Rows tolerant = new Rows() {
            @Override
            public void accept(JsonNode whole) {
                heard.add(whole.toString());
            }

            @Override
            public void leftOut(String why) {
                heard.add("left out");
            }
        };

        read(200, listing, Optional.of(tolerant), chunking);
        assertThat(heard).containsExactly("1", "left out", "2");
        assertThatThrownBy(() -> read(200, listing, Optional.of(whole -> {}), chunking))
                .hasMessageStartingWith("a row of the broker's answer cannot be read: it ");
    }

    @Property(seed = "1", tries = 500)
    void aDamagedAnswerIsNeverTakenForAWholeOne(@ForAll("damaged") byte[] answer, @ForAll long chunking) {
        List<JsonNode> rows = new ArrayList<>();
        List<Reply> replies = new ArrayList<>();

        Throwable refusal = catchThrowable(() -> replies.add(read(200, answer, Optional.of(rows::add), chunking)));

        if (refusal != null) {
            assertThat(refusal).isInstanceOfAny(JacksonException.class, TooLargeException.class, BrokerException.class);
        } else if (replies.get(0).body().isArray()) {
            assertThat(rows).hasSameSizeAs(Json.parse(answer));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {400, 404, 500})
    void aLongRefusalIsLeftAtItsStatus(int status) {
        Reply reply = read(status, emptyObjects(), Optional.empty(), 1);

        assertThat(reply.status()).isEqualTo(status);
        assertThat(reply.body().isMissingNode()).isTrue();
        assertThat(reply.isNotFound()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 503})
    void anAnswerThatCountsIsWholeOrRefused(int status) {
        assertThatThrownBy(() -> read(status, emptyObjects(), Optional.empty(), 1))
                .hasMessage("it holds more than 150,000 values");
    }

    @Test
    void aListingOfAnyLengthHoldsOneRow() {
        AtomicInteger count = new AtomicInteger();
        ResponseReader reader = new ResponseReader(200, true, Optional.of(row -> count.incrementAndGet()));
        byte[] rows = "{\"source\":\"x\",\"destination\":\"q\",\"arguments\":{}},"
                .repeat(100)
                .getBytes(UTF_8);
        reader.feed("[".getBytes(UTF_8));
        for (int chunk = 0; chunk < 3_000; chunk++) {
            reader.feed(rows);
        }

        assertThat(count).hasValue(300_000);
        assertThat(reader.weight()).isLessThan(1_000);
    }

    @Test
    void theKeysThatAreOpenInARowThatIsLeftOutAreCharged() {
        ResponseReader reader = new ResponseReader(200, true, Optional.of(Rows.skippingOversized(row -> {})));
        byte[] level = ("{\"" + "k".repeat(40_000) + "\":").getBytes(UTF_8);
        reader.feed("[".getBytes(UTF_8));
        for (int depth = 0; depth < 100; depth++) {
            reader.feed(level);
        }
        assertThat(reader.weight()).isGreaterThan(4_000_000);

        reader.feed(("1" + "}".repeat(100) + ",").getBytes(UTF_8));
        assertThat(reader.weight()).isLessThan(200_000);
    }

    private static byte[] emptyObjects() {
        return ("[" + "{},".repeat(3_000_000) + "{}]").getBytes(UTF_8);
    }

    private static Reply read(int status, byte[] answer, Optional<Rows> rows, long chunking) {
        ResponseReader reader = new ResponseReader(status, true, rows);
        List<Reply> reply = new ArrayList<>();
        Cost.isCapped(() -> {
            for (byte[] chunk : HostileJson.chunks(answer, chunking)) {
                if (reply.isEmpty()) {
                    reader.feed(chunk).ifPresent(reply::add);
                    assertThat(reader.weight()).isLessThan(MOST_HELD);
                }
            }
            reply.add(reply.isEmpty() ? reader.end() : reply.get(0));
        });
        return reply.get(0);
    }
}
