package dev.warrener.cluster.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.broker.Placement;
import dev.warrener.cluster.health.ReadNodeStatuses;
import dev.warrener.cluster.membership.MembershipChange;
import dev.warrener.cluster.membership.NodeTask;
import dev.warrener.cluster.membership.ReadPlacement;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.kube.Kind;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;

/** Whatever state a cluster is in, the planner's next step costs neither a majority nor a last copy. */
class PlannerSafetyTest {
    private enum Step {
        NONE,
        RESTART_OF_A_VOTER,
        OTHER_RESTART,
        MEMBER_ADDED,
        MEMBER_REMOVED,
        NODE_REMOVED
    }

    @Property(tries = 200, seed = "20")
    void noStepCostsAMajorityOrALastCopy(@ForAll long seed) {
        World world = new World(new Random(seed));

        Statistics.collect(new Run(world).firstDisruptiveStep());

        // The property would hold for a planner that never did anything.
        Statistics.coverage(steps ->
                Stream.of(Step.values()).forEach(step -> steps.check(step).count(times -> times > 0)));
    }

    /** Goes on until the planner comes to rest or to a step that disrupts. */
    private static final class Run {
        private final World world;
        private final Stage stage;

        Run(World world) {
            this.world = world;
            stage = new Stage(world.nodes.size());
        }

        Step firstDisruptiveStep() {
            for (int round = 0; round < 30; round++) {
                Plan plan = stage.round(world.wanted, world.pods());
                assertThat(stage.replicas())
                        .as("a member's pod goes in %s", world)
                        .isEqualTo(world.nodes.size());
                List<Step> steps = plan.actions().stream().map(this::perform).toList();
                if (plan.lookups().isEmpty() && plan.actions().isEmpty()) {
                    List<BrokerTask> open = stage.openTasks(plan);
                    if (open.isEmpty()) {
                        return Step.NONE;
                    }
                    steps = open.stream().map(this::run).toList();
                }
                List<Step> disruptive =
                        steps.stream().filter(step -> step != Step.NONE).toList();
                if (!disruptive.isEmpty()) {
                    assertThat(disruptive).as("%s", world).hasSize(1);
                    return disruptive.get(0);
                }
            }
            throw new AssertionError("The planner does not come to rest: " + world);
        }

        private Step perform(Action action) {
            if (action instanceof Action.Restart restart) {
                World.Node node = world.nodeOf(restart.pod());
                assertThat(node.outdated()).as("%s", world).isTrue();
                assertThat(world.nodes.size() >= 3 && world.dependsOn(node))
                        .as("%s restarted in %s", node, world)
                        .isFalse();
                return node.votes() ? Step.RESTART_OF_A_VOTER : Step.OTHER_RESTART;
            }
            if (action instanceof Action.Delete delete) {
                assertThat(delete.target().kind()).as("%s", world).isNotIn(Kind.CLAIM, Kind.POD);
            }
            return Step.NONE;
        }

        private Step run(BrokerTask task) {
            stage.succeed(task);
            if (task instanceof ReadNodeStatuses statuses) {
                stage.report(statuses, world.reports(statuses.pods()));
            } else if (task instanceof ReadPlacement take) {
                stage.report(take, world.placement(take.scope().nodes().get(0)));
            } else if (task instanceof MembershipChange.MoveMembers move) {
                List<Placement.Move> removals = move.moves().stream()
                        .filter(each -> each.change() != Placement.Change.ADD)
                        .toList();
                removals.forEach(this::assertQueueSurvives);
                return removals.isEmpty() ? Step.MEMBER_ADDED : Step.MEMBER_REMOVED;
            } else if (task instanceof MembershipChange.RemoveNode remove) {
                assertThat(world.placement(remove.node()).queues())
                        .as("%s", world)
                        .isEmpty();
                assertThat(world.nodes)
                        .as("%s", world)
                        .filteredOn(node -> !node.name().equals(remove.node()))
                        .allMatch(World.Node::votes);
                return Step.NODE_REMOVED;
            }
            assertThat(task).isNotInstanceOfAny(NodeTask.RejoinNode.class, MembershipChange.ForgetNode.class);
            return Step.NONE;
        }

        private void assertQueueSurvives(Placement.Move removal) {
            Placement.Queue queue = world.queues.stream()
                    .filter(each -> each.name().equals(removal.queue()))
                    .findFirst()
                    .orElseThrow();
            List<Placement.Replica> staying = queue.replicas().stream()
                    .filter(replica -> !replica.node().equals(removal.node()))
                    .toList();
            assertThat(staying)
                    .as("%s in %s", removal, world)
                    .filteredOn(replica -> replica.state() == Placement.State.IN_SYNC)
                    .hasSizeGreaterThan(staying.size() / 2);
        }
    }
}
