package dev.warrener.cli.forecast;

import dev.warrener.api.Refusal;
import dev.warrener.broker.BrokerException;
import dev.warrener.cli.redact.Redaction;
import dev.warrener.kube.client.ApiException;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.ReadyState;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects what the comparison of one topology resource with its broker adds to its forecast. */
final class Findings {
    final List<Forecast.BrokerChange> changes = new ArrayList<>();
    final Set<Refusal> refusals = new LinkedHashSet<>();
    final Set<String> afterwards = new LinkedHashSet<>();
    final Set<String> notes = new LinkedHashSet<>();

    /** Runs the comparison. What ends it early becomes a refusal, a wait or a note. */
    void collect(Runnable comparison) {
        try {
            comparison.run();
        } catch (Problem | BrokerException | ApiException failure) {
            ReadyState state = Problem.stateOf(failure);
            String message = Redaction.message(state.message());
            if (state.isRefused() && !state.cause().equals("AccessRefused")) {
                refusals.add(new Refusal("spec", state.cause(), message));
            } else if (state.isWaiting()) {
                afterwards.add("It would say: " + message);
            } else {
                notes.add("It is not compared with the broker: " + message);
            }
        }
    }
}
