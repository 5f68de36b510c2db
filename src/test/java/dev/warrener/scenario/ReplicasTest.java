package dev.warrener.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.scenario.Replicas.Member;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

class ReplicasTest {
    private static Replicas raft(String firstState, String secondState, String secondWritten) {
        return Replicas.ofRaft(JsonMapper.shared().readTree("""
                [{"Node Name": "rabbit@mq-server-0.mq-nodes.a", "Raft State": "%s", "Last Written": 8, "Commit Index": 7},
                 {"Node Name": "rabbit@mq-server-1.mq-nodes.a", "Raft State": "%s", "Last Written": %s, "Commit Index": 0}]
                """.formatted(firstState, secondState, secondWritten)));
    }

    @ParameterizedTest
    @CsvSource({
        "follower,  7,           false, false",
        "follower,  6,           true,  false",
        "follower,  0,           true,  true",
        "follower,  -1,          true,  true",
        "follower,  '\"7\"',     true,  false",
        "follower,  null,        true,  false",
        "noproc,    '\"\"',      true,  false",
        "pre_vote,  7,           true,  false"
    })
    void aMemberHoldsTheLogOnlyIfItSaysSo(String state, String written, boolean lacking, boolean empty) {
        Replicas replicas = raft("leader", state, written);

        assertThat(replicas.committed()).hasValue(7);
        assertThat(replicas.lacking(7)).hasSize(lacking ? 1 : 0);
        assertThat(replicas.empty(7)).hasSize(empty ? 1 : 0);
    }

    @Test
    void nothingIsCommittedWithoutExactlyOneLeader() {
        assertThat(raft("follower", "follower", "7").committed()).isEmpty();
        assertThat(raft("leader", "leader", "7").committed()).isEmpty();
    }

    @Test
    void aStreamsReplicaIsHeldToTheWritersEnd() {
        Replicas replicas = Replicas.ofStream(JsonMapper.shared().readTree("""
                [{"role": "writer", "node": "rabbit@mq-server-0.mq-nodes.a", "offset": 4, "committed_offset": 2},
                 {"role": "replica", "node": "rabbit@mq-server-1.mq-nodes.a", "offset": 3, "committed_offset": 2}]
                """));

        assertThat(replicas.committed()).hasValue(4);
        assertThat(replicas.lacking(4)).extracting(Member::node).containsExactly("mq-server-1");
    }
}
