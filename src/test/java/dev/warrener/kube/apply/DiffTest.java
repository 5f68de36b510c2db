package dev.warrener.kube.apply;

import static dev.warrener.testing.Manifests.parseOne;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiffTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            server defaults     | {a: 1}                            | {a: 1, b: 2}
            foreign labels      | {labels: {a: x}}                  | {labels: {a: x, b: y}}
            foreign entries     | {env: [{name: A}, {name: B}]}     | {env: [{name: A}, {name: X}, {name: B}]}
            allocated nodePort  | {ports: [{port: 1, nodePort: 0}]} | {ports: [{port: 1, protocol: TCP, nodePort: 30001}]}
            respelt quantities  | {limits: {cpu: 2, memory: 0.5Gi}} | {limits: {cpu: 2000m, memory: 512Mi}}
            dropped zero values | {a: false, b: 0, c: "", d: [], e: {}, f: null} | {}
            """)
    void isNoDifference(String name, String wanted, String live) {
        assertThat(Diff.first(parseOne(wanted), parseOne(live))).isEmpty();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            data.password     | {data: {password: b25l}}        | {data: {password: dHdv}}
            labels.empty      | {labels: {empty: ""}}           | {labels: {}}
            env[A].value      | {env: [{name: A, value: x}]}    | {env: [{name: A, value: y}]}
            env[B]            | {env: [{name: B}]}              | {env: [{name: A}]}
            env (order)       | {env: [{name: A}, {name: B}]}   | {env: [{name: B}, {name: A}]}
            ports[53/UDP]     | {ports: [{port: 53, protocol: UDP}]} | {ports: [{port: 53, protocol: TCP}]}
            args              | {args: [a]}                     | {args: [a, b]}
            args[1]           | {args: [a, b]}                  | {args: [a, c]}
            selector          | {selector: {a: x}}              | {selector: {a: x, b: y}}
            limits.memory     | {limits: {memory: 1Gi}}         | {limits: {memory: 1G}}
            labels.sizeLimit  | {labels: {sizeLimit: 1Gi}}      | {labels: {sizeLimit: 1024Mi}}
            replicas          | {replicas: 0}                   | {replicas: 1}
            runAsUser         | {runAsUser: 0}                  | {}
            emptyDir          | {emptyDir: {}}                  | {}
            storageClassName  | {storageClassName: ""}          | {storageClassName: standard}
            """)
    void namesTheFirstDifference(String path, String wanted, String live) {
        assertThat(Diff.first(parseOne(wanted), parseOne(live))).contains(path);
    }
}
