package dev.warrener.install;

import dev.cel.common.CelException;
import dev.cel.common.types.SimpleType;
import dev.cel.compiler.CelCompilerFactory;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelRuntimeFactory;
import dev.warrener.kube.Json;
import dev.warrener.testing.Manifests;
import java.nio.file.Path;
import java.util.Map;
import org.luaj.vm2.Globals;
import org.luaj.vm2.LoadState;
import org.luaj.vm2.LuaTable;
import org.luaj.vm2.LuaValue;
import org.luaj.vm2.compiler.LuaC;
import org.luaj.vm2.lib.BaseLib;
import tools.jackson.databind.JsonNode;

/** Evaluates the rules in {@code k8s/gitops} as Argo CD and Flux do, though with other interpreters. */
final class HealthRules {

    static final JsonNode FLUX = Manifests.parseOne(Manifests.read(Path.of("k8s/gitops/flux-health.yaml")))
            .at("/spec/healthCheckExprs");

    private static final JsonNode ARGO =
            Manifests.parseOne(Manifests.parseOne(Manifests.read(Path.of("k8s/gitops/argocd-cm.yaml")))
                    .at("/data/resource.customizations")
                    .asString());

    private HealthRules() {}

    /** Argo CD gives a script Lua's base library and no other. */
    static String inArgo(JsonNode resource) {
        String group = resource.get("apiVersion").asString().replaceFirst("/.*", "");
        Globals lua = new Globals();
        lua.load(new BaseLib());
        LoadState.install(lua);
        LuaC.install(lua);
        lua.set("obj", toLua(resource));
        return lua.load(ARGO.get(group + "/*").get("health.lua").asString())
                .call()
                .get("status")
                .tojstring();
    }

    /** Flux compares the generations itself, and goes on waiting while an expression has no value. */
    static String inFlux(JsonNode resource) {
        JsonNode observed = resource.at("/status/observedGeneration");
        if (observed.isNumber()
                && observed.asLong() != resource.at("/metadata/generation").asLong()) {
            return "InProgress";
        }
        JsonNode rule = FLUX.valueStream()
                .filter(each -> each.get("kind").equals(resource.get("kind"))
                        && each.get("apiVersion").equals(resource.get("apiVersion")))
                .findFirst()
                .orElseThrow();
        if (resource.at("/status/conditions").isMissingNode()) {
            return "InProgress";
        }
        if (holds(rule.get("failed"), resource)) {
            return "Failed";
        }
        return holds(rule.get("current"), resource) ? "Current" : "InProgress";
    }

    private static boolean holds(JsonNode expression, JsonNode resource) {
        try {
            var program = CelCompilerFactory.standardCelCompilerBuilder()
                    .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
                    .addVar("status", SimpleType.DYN)
                    .build()
                    .compile(expression.asString())
                    .getAst();
            Map<String, Object> variables = Map.of("status", Json.bind(resource.get("status"), Map.class));
            return (Boolean) CelRuntimeFactory.plannerRuntimeBuilder()
                    .build()
                    .createProgram(program)
                    .eval(variables);
        } catch (CelException e) {
            throw new AssertionError(expression + " cannot be evaluated", e);
        }
    }

    private static LuaValue toLua(JsonNode value) {
        if (value.isArray()) {
            return LuaValue.listOf(value.valueStream().map(HealthRules::toLua).toArray(LuaValue[]::new));
        }
        if (value.isObject()) {
            LuaTable table = new LuaTable();
            value.forEachEntry((key, member) -> table.set(key, toLua(member)));
            return table;
        }
        return value.isNumber() ? LuaValue.valueOf(value.asDouble()) : LuaValue.valueOf(value.asString(""));
    }
}
