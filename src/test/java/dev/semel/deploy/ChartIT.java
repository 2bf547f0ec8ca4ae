package dev.semel.deploy;

import static dev.semel.deploy.Manifests.DEPLOY;
import static dev.semel.deploy.Manifests.RESOURCES;
import static dev.semel.deploy.Manifests.named;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.harness.Command;
import dev.semel.harness.Message;
import dev.semel.harness.Scratch;
import dev.semel.harness.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Helm renders without a cluster. */
@Tag("tooling")
class ChartIT {
    private static final String POLICIES = "admissionregistration.k8s.io/%s/MutatingAdmissionPolicy";
    private static final Path EVERY_VALUE = RESOURCES.resolve("every-value.yaml");

    @Test
    void itsDefaultsAgreeWithKustomize() {
        String kustomized = Manifests.of(DEPLOY.resolve("base")).withoutHashes().text() + "---\n"
                + Manifests.of(DEPLOY.resolve("monitoring")).text();
        String monitoring = "monitoring.podMonitor=true,monitoring.rules=true,monitoring.dashboard=true";
        Map<String, JsonNode> expected = comparable(kustomized);
        Map<String, JsonNode> rendered =
                comparable(render("--set", "injection.enabled=false,agentNamespaces={agents}," + monitoring)
                        .text()
                        .replace("semel-redis.semel.svc", "semel-redis"));
        ArrayNode peers = rendered.get("NetworkPolicy/semel-redis").withArray("/spec/ingress/0/from");
        JsonNode listed = peers.remove(2);

        assertThat(rendered).containsExactlyEntriesOf(expected);
        assertThat(listed.at("/namespaceSelector/matchExpressions/0/values")).hasToString("[\"agents\"]");
        assertThat(listed.get("podSelector").toString()).contains("semel.dev/ledger");
    }

    @Test
    void aPackageIsWholeAndHasTheProductsVersion() throws Exception {
        Path folder = Scratch.folder();
        String version = Files.readString(Path.of("pom.xml")).split("</?version>")[1];
        helm("package", DEPLOY, "--destination", folder).run().succeeded();
        Path packed = folder.resolve("semel-" + version + ".tgz");

        String bundled = "externalRedis.url=,externalRedis.mode=standalone,externalRedis.replicas=0,externalRedis.ca=";
        bundled += ",externalRedis.master=mymaster";
        for (String more : List.of("egress.mode=redirect", bundled)) {
            assertThat(template(packed, "v1", "-f", EVERY_VALUE, "--set", more)
                            .succeeded()
                            .out())
                    .isEqualTo(render("-f", EVERY_VALUE, "--set", more).text());
        }
    }

    @Test
    void yourOwnRedisReplacesTheChartsInEveryNamespace() {
        Manifests chart = render("-f", EVERY_VALUE);

        assertThat(chart.objects()).map(Manifests::name).doesNotContain("semel-redis");
        assertThat(chart.all("ConfigMap"))
                .filteredOn(map -> Manifests.name(map).equals("semel-settings"))
                .hasSize(3)
                .allSatisfy(settings -> assertThat(settings.get("data")).isEqualTo(Message.parse("""
                        {"SEMEL_REDIS": "rediss://semel@s1:26379,rediss://semel@s2:26379",
                         "SEMEL_REDIS_MODE": "sentinel", "SEMEL_REDIS_MASTER": "ledger", "SEMEL_REDIS_REPLICAS": "1",
                         "SEMEL_REDIS_CA": "/run/semel/routes/redis-ca.pem",
                         "SEMEL_UPSTREAM_CA": "/run/semel/routes/upstream-ca.pem",
                         "SEMEL_LOG_FORMAT": "json", "SEMEL_MAX_WRITES": "1000000", "SEMEL_NO_RELOAD": "false",
                         "OTEL_EXPORTER_OTLP_CERTIFICATE": "/run/semel/routes/otel-ca.pem",
                         "OTEL_EXPORTER_OTLP_ENDPOINT": "http://collector.monitoring:4318"}""")));
        JsonNode routes = chart.configMap("semel-routes");
        assertThat(routes.get("redis-ca.pem").asText()).endsWith("redis\n");
        assertThat(routes.get("upstream-ca.pem").asText()).endsWith("upstream\n");
        assertThat(routes.get("otel-ca.pem").asText()).endsWith("collector\n");
        assertThat(routes.get("semel.yaml").asText()).isEqualTo("# {{ not a template }}\nunmatched: deny\n");
    }

    @Test
    void theConsoleTakesItsValuesAndNoSecretIsRendered() {
        Manifests chart = render("-f", EVERY_VALUE);
        JsonNode pod = chart.template("semel-console").get("spec");

        assertThat(chart.all("Secret")).isEmpty();
        assertThat(pod.findValuesAsText("secretName")).containsExactly("own");
        assertThat(pod.findValuesAsText("image")).containsExactly("registry.example.com/semel:1.2");
        assertThat(pod.at("/imagePullSecrets/0/name").asText()).isEqualTo("registry");
        assertThat(pod.at("/nodeSelector/pool").asText()).isEqualTo("platform");
        assertThat(chart.all("PersistentVolumeClaim").toString()).contains("\"2Gi\"", "\"fast\"");
        assertThat(named(chart.all("PrometheusRule"), "semel")
                        .at("/metadata/labels/release")
                        .asText())
                .isEqualTo("own");
    }

    @Test
    void aPodIsReplacedOnlyForAChangeThatItCannotReload() {
        Manifests before = render();
        Manifests routes = render("--set", "routes=unmatched: deny");
        Manifests others =
                render("--set", "settings.SEMEL_MODE=observe,redis.maxmemory=1gb,redis.resources.limits.memory=2Gi");

        assertThat(others.configMap("semel-redis").toString())
                .contains("--maxmemory 1gb --maxmemory-policy noeviction");
        assertThat(List.of("semel-console", "semel-redis"))
                .allSatisfy(name -> assertThat(before.template(name))
                        .isEqualTo(routes.template(name))
                        .isNotEqualTo(others.template(name)));
    }

    @Test
    void settingsMayHoldTheVariablesThatTheRoutesUse() {
        Path routes = Scratch.file("semel.yaml", """
                routes:
                  - match: POST ${CRM_HOST}:${PORT}/orders
                  - match: POST ${SEMEL_SHOP:-shop}/orders
                """);
        String used = "settings.CRM_HOST=crm,settings.PORT=80,settings.SEMEL_SHOP=store";

        assertThat(render("--set-file", "routes=" + routes, "--set", used)
                        .configMap("semel-settings")
                        .toString())
                .contains("CRM_HOST", "SEMEL_SHOP");
        assertThat(template(DEPLOY, "v1", "--set-file", "routes=" + routes, "--set", "settings.SEMEL_CRM=crm")
                        .err())
                .contains("SEMEL_CRM, which is no flag");
    }

    @Test
    void aSettingMayBeWrittenInAnyWayThatSemelReads() {
        String values = "settings.SEMEL_MODE=Observe,settings.SEMEL_MAX_BODY=32Mi,settings.SEMEL_MAX_URL=4096,"
                + "settings.SEMEL_DRAIN_TIMEOUT=1 M,settings.SEMEL_NO_RELOAD=on,settings.SEMEL_LOG_LEVEL=,"
                + "settings.SEMEL_MAX_KEY=300,settings.SEMEL_NAMESPACE=Prod_eu-1.a,redis.maxmemory=600MB,"
                + "otel.OTEL_EXPORTER_OTLP_PROTOCOL=grpc,otel.OTEL_EXPORTER_OTLP_ENDPOINT=collector:4317";

        assertThat(render("--set", values).configMap("semel-settings").toString())
                .contains("Observe", "32Mi", "collector:4317");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            operators: [{name: a, token: "${A:-}"}, {name: b, token: "%s"}] | the token of operator 2
            notify: {url: "https://hooks.example.com", secret: "%s"}        | the secret of notify
            notify: {url: "%s", format: slack}                              | the URL of a chat
            """)
    void aSecretInTheRoutesMustBeAVariable(String routes, String what) {
        for (String written : List.of("hunter2", "${SECRET:-hunter2}", "${SECRET}", "${GIVEN:-}")) {
            Path file = Scratch.file("semel.yaml", "\uFEFF" + routes.formatted(written) + "\r\n# ${GIVEN}");

            assertThat(template(DEPLOY, "v1", "--set-file", "routes=" + file, "--set", "settings.GIVEN=hunter2")
                            .err())
                    .contains("must not get " + what)
                    .doesNotContain("hunter2");
        }
        render("--set-file", "routes=" + Scratch.file("semel.yaml", routes.formatted("${SECRET:-}")));
    }

    @Test
    void noDefaultCountsAsAValueThatWasGiven() {
        assertThat(named(render().all("ConfigMap"), "semel-settings")
                        .at("/metadata/annotations/semel.dev~1guarded-values")
                        .asText())
                .isEqualTo("{}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"v1alpha1", "v1beta1", "v1"})
    void thePolicyHasTheVersionThatTheClusterServes(String version) {
        Manifests chart = Manifests.parse(template(DEPLOY, version).succeeded().out());

        assertThat(chart.all("MutatingAdmissionPolicy"))
                .map(policy -> policy.get("apiVersion").asText())
                .containsExactly("admissionregistration.k8s.io/" + version);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            secret.managed=true                              | it would replace the ledger key
            agentNamespace={agents}                          | 'agentNamespace' not allowed
            redis.resources.limit.memory=1Gi                 | 'limit' not allowed
            settings.MODE=observe                            | MODE, which is no flag
            settings.SEMEL_mode=observe                      | SEMEL_mode, which is no flag
            settings.SEMEL_LEDGR_KEY=abc                     | SEMEL_LEDGR_KEY, which is no flag
            settings.SEMEL_ADMIN_URL=http://console          | SEMEL_ADMIN_URL, which is no flag
            settings.SEMEL_ADMIN_PORT=80                     | the chart gives Semel --admin-port
            egress.mode=rejected                             | must be one of
            agentNamespaces={semel}                          | holds the admin token
            settings.SEMEL_LEDGER_KEY=abc                    | from the Secret semel
            settings.SEMEL_UPSTREAM_PROXY=http://me:pw@proxy | Put it in the Secret semel-variables
            settings.SEMEL_UPSTREAM_PROXY=me:pw@proxy:3128   | Put it in the Secret semel-variables
            settings.SEMEL_MODE=dry-run                      | must be protect or observe
            settings.SEMEL_DRAIN_TIMEOUT=60                  | must be a duration such as 25s
            settings.SEMEL_NAMESPACE=prod/eu                 | must be up to 63 letters
            settings.SEMEL_DRILL=off                         | must be none or
            settings.CRM_TOKEN=a,routes=# $\\{CRM_TOKEN}      | is named like a secret
            settings.SEMEL_MAX_BODY=1.5MB                    | must be a size
            settings.SEMEL_MAX_WRITES=many                   | must be a whole number
            settings.SEMEL_NO_RELOAD=never                   | must be true or false
            settings.SEMEL_UPSTREAM_CA=/etc/ca.pem           | --set-file upstreamCa=ca.pem
            otel.OTEL_EXPORTER_OTLP_CERTIFICATE=/etc/ca.pem  | --set-file otelCa=ca.pem
            otel.OTEL_EXPORTER_OTLP_ENDPONT=http://c         | which Semel does not read
            otel.OTEL_EXPORTER_OTLP_ENDPOINT=collector:4318  | must begin with http
            otel.OTEL_EXPORTER_OTLP_ENDPOINT=https://c?key=a | cannot have a query
            allowReset={egress}                              | takes only these: egress.mode
            otel.OTEL_EXPORTER_OTLP_HEADERS=key              | Put it in the Secret semel-variables
            settings.SEMEL_EVENT=all                         | Annotate a pod
            settings.SEMEL_REDIS=redis://own                 | under externalRedis
            externalRedis.url=redis://:pw@own                | holds a password
            externalRedis.mode=cluster                       | no url
            egress.mode=reject,injection.enabled=false       | needs injection.enabled
            agentNamespaces={kube-system}                    | whose pods never get Semel
            injection.label=kubernetes.io/metadata.name      | could stop every new pod
            image.repository=registry:5000/semel:1           | ends with a tag
            routes=semel.yaml                                | --set-file routes=semel.yaml
            redis.maxmemory=1gb                              | Redis would be killed at 1Gi
            externalRedis.url=redis://a\\,redis://b           | set its mode
            externalRedis.url=redis://a\\,b:6379              | does not match pattern
            redis.resources.limits.memory=500M               | Redis would be killed at 500M
            redis.maxmemory=2gb,redis.resources.limits.memory=4Gi                     | could fill its disk of 4Gi
            externalRedis.url=redis://a,externalRedis.master=m                        | set its mode
            externalRedis.url=redis://a,externalRedis.ca=-----BEGIN CERTIFICATE-----  | only a rediss:// URL
            egress.mode=reject,egress.rules={add rule inet semel egress accept}        | Begin it with insert
            egress.mode=reject,egress.rules={insert rule inet semel redirected accept} | only egress.mode=redirect
            """)
    void aMistakeIsRefused(String values, String message) {
        Command.Result result = template(DEPLOY, "v1", "--set", values);

        assertThat(result.status()).isNotZero();
        assertThat(result.err()).contains(message);
    }

    /** Objects by kind and name, without the labels and annotations that only one of the two tools sets. */
    private static Map<String, JsonNode> comparable(String text) {
        Map<String, JsonNode> objects = new TreeMap<>();
        for (JsonNode object : Manifests.parse(text).objects()) {
            objects.put(object.get("kind").asText() + "/" + Manifests.name(object), object);
            ObjectNode metadata = ((ObjectNode) object.get("metadata")).retain("labels");
            metadata.withObjectProperty("labels").retain("release", "grafana_dashboard");
            if (object.at("/spec/template/metadata") instanceof ObjectNode pod) {
                pod.remove("annotations");
                pod.withObjectProperty("labels").remove("semel.dev/sidecar");
            }
        }
        return objects;
    }

    private static Manifests render(Object... arguments) {
        return Manifests.parse(template(DEPLOY, "v1", arguments).succeeded().out());
    }

    private static Command.Result template(Path chart, String policyVersion, Object... arguments) {
        return helm("template", "semel", chart, "-n", "semel", "--set", "secret.managed=false")
                .arguments("--api-versions", POLICIES.formatted(policyVersion))
                .arguments(arguments)
                .run();
    }

    private static Command helm(Object... arguments) {
        return Command.of(Tools.program("deploy", "helm")).arguments(arguments);
    }
}
