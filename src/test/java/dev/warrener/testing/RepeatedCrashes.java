package dev.warrener.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.ExecWatch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Kills an operator after each write that it makes for the first time, to Kubernetes or in a pod, and starts it again. The
 * write takes effect, and the operator never hears so.
 */
public final class RepeatedCrashes implements AutoCloseable {
    /** What differs between two attempts at one write. */
    private static final Pattern INCIDENTAL = Pattern.compile(
            "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z|\\d{10}|(?<=resourceVersion\":\")\\d+|(?<=-restore-)\\w{5}(?=/)");

    private static final Set<String> READING_SCRIPTS = Set.of("report", "inventory", "login");

    private final ApiProxy proxy = ApiProxy.open();
    private final TestNamespace namespace;
    private final OperatorProcess operator;
    private final Set<String> seen = new HashSet<>();
    private final List<String> crashedAfter = new CopyOnWriteArrayList<>();
    private final ExecutorService restarts = Executors.newSingleThreadExecutor();
    private Future<?> restart = CompletableFuture.completedFuture(null);
    private boolean armed = true;

    /** Takes an operator that runs, and restarts it behind a proxy. */
    public RepeatedCrashes(TestNamespace namespace, OperatorProcess operator) {
        this.namespace = namespace;
        this.operator = operator;
        proxy.answerExec(this::exec);
        operator.apiServer(proxy.url()).restart();
        proxy.intercept(this::intercept);
    }

    /** Each as its method and its object, or as the command. */
    public List<String> writes() {
        return List.copyOf(crashedAfter);
    }

    @Override
    public void close() throws ExecutionException, InterruptedException {
        synchronized (this) {
            armed = false;
        }
        restart.get();
        restarts.shutdown();
        operator.apiServer(namespace.client().getConfiguration().getMasterUrl()).restart();
        proxy.close();
        System.out.printf("%s: crashed after %d writes: %s%n", namespace.name(), crashedAfter.size(), crashedAfter);
    }

    private Interceptor.Answer intercept(Interceptor.Call call, Supplier<Interceptor.Answer> server) {
        Interceptor.Answer answer = server.get();
        boolean isExec = call.method().equals(Interceptor.Call.EXEC);
        List<String> words = call.parameters("command");
        String command = isExec ? words.get(call.body().isEmpty() ? 0 : 3) : "";
        boolean isWrite = isExec
                ? !READING_SCRIPTS.contains(command)
                : !call.method().equals("GET")
                        && call.parameters("dryRun").isEmpty()
                        && !call.path().endsWith("/events");
        if (!isWrite || !answer.isSuccess()) {
            return answer;
        }
        String what = (call.method() + " " + call.path().replaceFirst(".*/(namespaces/[^/]+|v1)/", "") + " " + command)
                .strip();
        synchronized (this) {
            if (!armed
                    || !seen.add(INCIDENTAL
                            .matcher(what + (isExec ? "" : call.body()))
                            .replaceAll(""))) {
                return answer;
            }
            crashedAfter.add(what);
            if (operator.isAlive()) {
                operator.kill();
                restart = restarts.submit(operator::launch);
            }
        }
        return Interceptor.Answer.DROPPED;
    }

    /** Passes an exec on to the real pod. */
    private Interceptor.Answer exec(Interceptor.Call call) {
        var output = new ByteArrayOutputStream();
        var errors = new ByteArrayOutputStream();
        String pod = call.path().replaceFirst(".*/pods/([^/]+)/exec", "$1");
        try (ExecWatch exec = namespace
                .client()
                .pods()
                .withName(pod)
                .inContainer(call.parameters("container").get(0))
                .redirectingInput()
                .writingOutput(output)
                .writingError(errors)
                .withReadyWaitTimeout(0)
                .exec(call.parameters("command").toArray(String[]::new))) {
            exec.getInput().write(call.body().getBytes(UTF_8));
            exec.getInput().flush();
            boolean succeeded = Integer.valueOf(0)
                    .equals(exec.exitCode().orTimeout(3, TimeUnit.MINUTES).join());
            return new Interceptor.Answer(
                    succeeded ? 200 : 500, Map.of(), (succeeded ? output : errors).toString(UTF_8));
        } catch (IOException | KubernetesClientException | CompletionException e) {
            return Interceptor.Answer.DROPPED;
        }
    }
}
