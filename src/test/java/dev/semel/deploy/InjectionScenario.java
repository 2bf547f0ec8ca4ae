package dev.semel.deploy;

import static dev.semel.deploy.Manifests.DEPLOY;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Patience;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

/** A real API server on which Helm has installed the chart. */
@Tag("tooling")
abstract class InjectionScenario {
    private static final String RESTRICTED = "pod-security.kubernetes.io/enforce=restricted";
    static ApiServer server;

    @BeforeAll
    static void install() {
        server = ApiServer.forInjection();
        server.createNamespace("semel", "semel.dev/inject=true", RESTRICTED);
        server.createNamespace("agents", "semel.dev/inject=true", RESTRICTED);
        server.createNamespace("open", "semel.dev/inject=enabled");
        server.createNamespace("unlisted", "semel.dev/inject=true");
        server.createNamespace("off", "semel.dev/inject=false");
        server.createNamespace("fenced", "example.com/fenced=true");
        server.helm("install", "semel", DEPLOY, "-n", "semel", "--set", "agentNamespaces={agents,open,off}")
                .run()
                .succeeded();
        Patience.until(
                "the policies are in force",
                () -> server.admit("open", pod("", "", "")).out().contains("--role=sidecar")
                        && server.admit("unlisted", pod("", "", "")).status() != 0);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    static JsonNode admit(String pod) {
        return Manifests.parse(server.admit("open", pod).succeeded().out())
                .objects()
                .get(0);
    }

    static String pod(String metadata, String spec, String container) {
        return """
                apiVersion: v1
                kind: Pod
                metadata:
                  name: bare
                  %s
                spec:
                  %s
                  containers:
                    - name: agent
                      image: agent
                      %s
                """.formatted(metadata, spec, container);
    }
}
