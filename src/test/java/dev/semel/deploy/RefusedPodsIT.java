package dev.semel.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Command;
import dev.semel.http.Limits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which pods are refused because Semel could not protect them. */
class RefusedPodsIT extends InjectionScenario {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            `` | hostNetwork: true | `` | a pod with hostNetwork
            `` | os: {name: windows} | `` | a Windows pod
            `` | nodeSelector: {kubernetes.io/os: windows} | `` | a Windows pod
            `` | initContainers: [{name: semel, image: own}] | `` | The name semel is taken
            `` | securityContext: {runAsUser: 7411} | `` | Only Semel may run as user 7411
            `` | `` | volumeMounts: [{name: semel-secrets, mountPath: /s}] | mount semel-secrets
            `` | `` | envFrom: [{secretRef: {name: semel}}] | Only Semel may use the Secrets
            `` | `` | env: [{name: A, valueFrom: {secretKeyRef: {name: semel-variables, key: a}}}] | Only Semel may use
            `` | volumes: [{name: v, secret: {secretName: semel}}] | volumeMounts: [{name: v, mountPath: /s}] | Only Semel may use
            `` | volumes: [{name: v, projected: {sources: [{secret: {name: semel}}]}}] | volumeMounts: [{name: v, mountPath: /s}] | Only Semel may use
            annotations: {semel.dev/skip-containers: agent} | `` | volumeMounts: [{name: semel-private, mountPath: /s}] | Only Semel may use
            annotations: {semel.dev/skip-containers: agent} | `` | securityContext: {runAsUser: 7411} | user 7411
            `` | shareProcessNamespace: true | `` | Set runAsNonRoot
            labels: {semel.dev/event-per-job: 'true'} | `` | `` | Make them annotations
            `` | `` | env: [{name: no_proxy, value: 'a, *'}] | leads every request round Semel
            `` | `` | env: [{name: NODE_OPTIONS, valueFrom: {configMapKeyRef: {name: a, key: b}}}] | instead of a valueFrom
            annotations: {semel.dev/event-per-jobs: 'true'} | `` | `` | begins with semel.dev/ is wrong
            annotations: {semel.dev/python-hook: 'yes'} | `` | `` | begins with semel.dev/ is wrong
            annotations: {semel.dev/event: ' '} | `` | `` | begins with semel.dev/ is wrong
            annotations: {semel.dev/event: 'ticket-{{ id }}'} | `` | `` | stands for a missing value
            annotations: {semel.dev/event: ticket-None} | `` | `` | stands for a missing value
            annotations: {semel.dev/event: "a\\tb"} | `` | `` | a control character
            annotations: {semel.dev/event: a, semel.dev/event-per-job: 'true'} | `` | `` | only one of
            """)
    void aPodThatCannotBeProtectedIsRefused(String metadata, String spec, String container, String message) {
        Command.Result result = server.admit("open", pod(metadata, spec, container));

        assertThat(result.status()).isNotZero();
        assertThat(result.err()).contains(message);
    }

    @Test
    void anEventMayBeAsLongAsSemelAllows() {
        String event = "annotations: {semel.dev/event: %s}";
        admit(pod(event.formatted("e".repeat(Limits.DEFAULTS.keyCharacters())), "", ""));

        assertThat(server.admit("open", pod(event.formatted("e".repeat(Limits.DEFAULTS.keyCharacters() + 1)), "", ""))
                        .err())
                .contains("over 255 characters");
    }

    @Test
    void aPodMayHaveSecretsOfItsOwnAndShareItsProcessesWithoutRoot() {
        admit(pod("", "shareProcessNamespace: true", "securityContext: {runAsNonRoot: true}"));
        admit(pod("", "volumes: [{name: v, secret: {secretName: own}}]", "volumeMounts: [{name: v, mountPath: /s}]"));
    }
}
