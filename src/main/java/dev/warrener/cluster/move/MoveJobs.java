package dev.warrener.cluster.move;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.cluster.render.BrokerSettings;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.job.BrokerTemplate;
import dev.warrener.job.JobBuilder;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Quantities;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** The two Jobs of one node's move. They have one name, run the brokers' image, and only read the old volumes. */
record MoveJobs(MoveState state, ClusterModel model, StatefulSetView statefulSet, List<Move> moves, KubeObject pod) {
    private static final Pattern FREE_LIMIT = Pattern.compile("(\\d{1,15})\\s*(?:([kKMGT])(i?)B?)?");

    /** Has the staging claims provisioned beside the running broker, and makes sure that the data fits. */
    ObjectNode check() {
        return job("check")
                .onNode(Json.text(pod.tree(), "/spec/nodeName"))
                .shell("fit")
                .build();
    }

    /** Copies the stopped node's data, and verifies the copy. */
    ObjectNode copy() {
        return job("copy").shell("fit", "move").build();
    }

    private JobBuilder job(String purpose) {
        JobBuilder job = new JobBuilder(
                state.snapshot().cluster(),
                state.jobName(state.ordinalOf(pod)),
                BrokerTemplate.of(statefulSet.template()));
        List<String> inputs = new ArrayList<>(List.of(purpose, pod.meta().uid()));
        StringJoiner sizes = new StringJoiner(" ");
        for (Move move : moves) {
            KubeObject staging = move.staging().orElseThrow();
            job.claim(move.claim().name(), "/old/" + move.templateName(), true)
                    .claim(staging.name(), "/new/" + move.templateName(), false);
            inputs.addAll(List.of(move.claim().meta().uid(), staging.meta().uid()));
            sizes.add(move.templateName() + "="
                    + ClaimTemplates.sizeOf(move.template()).toBigInteger().shiftRight(10));
        }
        return job.inputs(inputs)
                .variable(
                        "OWNER",
                        state.snapshot().cluster().meta().uid() + " "
                                + moves.get(0).claim().meta().uid())
                .variable("SIZES", sizes)
                .variable("POD", pod.name())
                .variable("KEEP_FREE", freeLimit() >> 10);
    }

    /** The bytes below which RabbitMQ raises its disk alarm; 0 if the setting has a form that we do not read. */
    private long freeLimit() {
        Matcher limit = FREE_LIMIT.matcher(BrokerSettings.effective(model)
                .value("disk_free_limit.absolute")
                .orElse(""));
        if (!limit.matches()) {
            return 0;
        }
        String unit = requireNonNullElse(limit.group(2), "").toUpperCase(Locale.ROOT)
                + requireNonNullElse(limit.group(3), "");
        return Quantities.parse(limit.group(1) + (unit.equals("K") ? "k" : unit))
                .orElse(BigDecimal.ZERO)
                .longValue();
    }
}
