package dev.semel.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.harness.Patience;
import dev.semel.harness.Ports;
import dev.semel.harness.RedisServer;
import dev.semel.harness.Scratch;
import dev.semel.harness.TestAuthority;
import dev.semel.ledger.OpenLedger.RedisFlags;
import dev.semel.ledger.redis.RedisSettings;
import dev.semel.operation.NoKeyRule;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import io.vertx.core.Future;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reaching Redis: URLs, passwords, ACL users, TLS, and a mode that does not fit the server. */
class RedisAccessTest {
    private static final String SECRET = "s3+cr/et@";
    private static final String ESCAPED = "s3+cr%2Fet%40";

    @Test
    void aPasswordComesFromTheUrlOrTheSettingAndIsNeverShown() {
        try (RedisServer redis = RedisServer.start("--requirepass", SECRET)) {
            String address = "127.0.0.1:" + redis.port();
            assertWorks(RedisFlags.of("REDIS://:" + ESCAPED + "@" + address + "/"));
            assertWorks(RedisFlags.of("redis://" + address + "/3").password(SECRET));
            assertThat((String) redis.call("INFO", "keyspace")).contains("db0:", "db3:");

            assertRefused(RedisFlags.of(redis.url()), "needs a password; set --redis-password.");
            assertRefused(
                    RedisFlags.of("redis://:" + ESCAPED + "x@" + address),
                    "Redis at " + redis.url() + " refused the user name or password.");
            assertRefused(RedisFlags.of("redis://" + ESCAPED + "@" + address), "password that has no user.");
            assertRefused(RedisFlags.of(redis.url() + "/99").password(SECRET), "has no database of that number.");
        }
    }

    @Test
    void theDocumentedAclUserCanDoEverything() {
        try (RedisServer redis = RedisServer.start("--requirepass", "another")) {
            redis.call(SecuredRedis.documentedUser(SECRET));
            String address = "127.0.0.1:" + redis.port();

            assertWorks(RedisFlags.of("redis://semel:" + ESCAPED + "@" + address + "/1"));
            assertWorks(RedisFlags.of("redis://semel@" + address).password(SECRET));

            assertThat((List<?>) redis.call("ACL", "LOG")).isEmpty();
        }
    }

    @Test
    void theDocumentedAclUserWorksOnAClusterAndBehindSentinels() {
        List<RedisServer> nodes = StoreKind.cluster().nodes();
        nodes.forEach(node -> node.call(SecuredRedis.documentedUser(SECRET)));
        assertWorks(asUser(nodes.get(0).url()).mode(RedisSettings.Mode.CLUSTER));
        assertThat(nodes)
                .allSatisfy(
                        node -> assertThat((List<?>) node.call("ACL", "LOG")).isEmpty());

        try (RedisServer redis = RedisServer.start();
                RedisSentinels sentinels = new RedisSentinels(
                        redis, 1, "user semel on >" + SECRET + " &+switch-master +sentinel +subscribe")) {
            redis.call(SecuredRedis.documentedUser(SECRET));
            assertWorks(asUser(sentinels.urls()[0]).mode(RedisSettings.Mode.SENTINEL));
            assertThat((List<?>) redis.call("ACL", "LOG")).isEmpty();
        }
    }

    @Test
    void aUserWithTooFewRightsIsTold() {
        try (RedisServer redis = RedisServer.start()) {
            redis.call("ACL", "SETUSER", "keyless", "on", ">pw", "~other:*", "+@all");
            redis.call("ACL", "SETUSER", "blind", "on", ">pw", "~*", "+@all", "-info", "-config");
            redis.call("ACL", "SETUSER", "configuring", "on", ">pw", "~*", "+@all", "-info");

            assertRefused(RedisFlags.of("redis://keyless:pw@127.0.0.1:" + redis.port()), "commands on its keys.");
            try (OpenLedger ledger = OpenLedger.redis(RedisFlags.of("redis://blind:pw@127.0.0.1:" + redis.port()))) {
                assertThat(ledger.condition().warnings())
                        .singleElement()
                        .asString()
                        .contains("read INFO");
                assertThat(ledger.condition().problem()).contains("run INFO", "--redis-may-evict");
            }
            assertWorks(RedisFlags.of("redis://configuring:pw@127.0.0.1:" + redis.port()));
        }
    }

    @Test
    void tlsChecksTheIssuerAndTheName() {
        int port = Ports.free();
        try (RedisServer redis = SecuredRedis.withTls(port)) {
            String url = "rediss://localhost:" + port;
            assertWorks(RedisFlags.of(url).ca(TestAuthority.TRUSTED.pem()));

            String advice = "check its certificate, --redis-ca and the URL's scheme.";
            assertRefused(RedisFlags.of(url).ca(new TestAuthority("Another").pem()), advice);
            assertRefused(RedisFlags.of(url), advice);
            assertRefused(RedisFlags.of("rediss://127.0.0.1:" + port).ca(TestAuthority.TRUSTED.pem()), advice);
            assertRefused(RedisFlags.of(redis.url()).ca(TestAuthority.TRUSTED.pem()), "would not use TLS.");
            assertRefused(RedisFlags.of(url).ca(Scratch.file("ca.pem", "text")), "holds no PEM certificate.");
        }
    }

    @Test
    void aClusterThatAnnouncesAddressesIsVerifiedAgainstTheNameInTheUrl() {
        TestAuthority.Leaf named = TestAuthority.TRUSTED.issue("localhost");
        try (RedisCluster cluster = RedisCluster.withTls(named)) {
            int port = cluster.tlsPort(0);
            RedisFlags byName = RedisFlags.of("rediss://localhost:" + port)
                    .mode(RedisSettings.Mode.CLUSTER)
                    .ca(TestAuthority.TRUSTED.pem());
            assertThat(cluster.nodes().get(0).call("CLUSTER", "NODES").toString())
                    .doesNotContain("localhost");

            assertWorks(byName);

            String advice = "check its certificate, --redis-ca and the URL's scheme.";
            assertRefused(
                    RedisFlags.of("rediss://127.0.0.1:" + port)
                            .mode(RedisSettings.Mode.CLUSTER)
                            .ca(TestAuthority.TRUSTED.pem()),
                    advice);
            TestAuthority.Leaf other = TestAuthority.TRUSTED.issue("other.example");
            cluster.nodes()
                    .get(1)
                    .call("CONFIG", "SET", "tls-cert-file", other.certificate(), "tls-key-file", other.key());
            assertRefused(byName, advice);
        }
    }

    @Test
    void scriptsTouchOnlyTheKeysThatTheyDeclare() {
        try (RedisServer redis = RedisServer.start()) {
            RedisCommandLog monitor = new RedisCommandLog(redis);
            assertWorks(RedisFlags.of(redis.url()));
            try (OpenLedger ledger = OpenLedger.redis(RedisFlags.of(redis.url()))) {
                assertThat(ledger.listAll(Query.ofIntent("none", 5))).isEmpty();
                Patience.until(
                        "the index is swept",
                        () -> redis.call("EXISTS", "semel:{default:0}:index:swept")
                                .equals(1L));
            }

            List<String> declared = List.of();
            Set<String> touched = new HashSet<>();
            for (String line : monitor.commands()) {
                List<String> words = List.of(line.replaceFirst("^[^\"]*\"", "")
                        .replaceFirst("\"$", "")
                        .split("\" \""));
                if (line.matches("(?i)\\S+ \\[[^]]*\\d] \"eval.*")) {
                    declared = words.subList(3, 3 + Integer.parseInt(words.get(2)));
                } else if (line.contains(" lua] ")) {
                    List<String> keys = words.stream()
                            .filter(word -> word.startsWith("semel:"))
                            .toList();
                    assertThat(declared).as(line).containsAll(keys);
                    keys.forEach(key -> touched.add(key.replaceAll(".*}:|\\p{XDigit}{16}", "")));
                }
            }
            assertThat(touched).contains("", ":content", ":repeats", "index", "index:cursor", "history", "roll");
        }
    }

    @Test
    void aModeThatDoesNotFitTheServerIsNamed() {
        try (RedisServer redis = RedisServer.start();
                RedisSentinels sentinels = new RedisSentinels(redis, 1)) {
            assertRefused(
                    RedisFlags.of(redis.url()).mode(RedisSettings.Mode.CLUSTER),
                    "is not a cluster; check --redis-mode.");
            assertRefused(
                    RedisFlags.of(redis.url()).mode(RedisSettings.Mode.SENTINEL),
                    "is not a sentinel; check --redis-mode.");
            assertRefused(RedisFlags.of(sentinels.urls()), "set --redis-mode sentinel.");
            assertWorks(RedisFlags.of(sentinels.urls()).mode(RedisSettings.Mode.SENTINEL));
        }
        for (String node : StoreKind.cluster().urls()) {
            assertRefused(RedisFlags.of(node), "set --redis-mode cluster.");
        }
    }

    @Test
    void aServerWithoutRoomForAConnectionIsNamed() {
        try (RedisServer redis = RedisServer.start("--maxclients", 1);
                OpenLedger ledger =
                        OpenLedger.redis(RedisFlags.of(redis.url()).replicas(1).mayBeDown())) {
            Patience.eventually()
                    .untilAsserted(
                            () -> assertThat(ledger.condition().problem()).endsWith("raise its maxclients."));
        }
    }

    @Test
    void aClosedPortIsNamed() {
        String url = "redis://127.0.0.1:" + Ports.free();

        assertRefused(RedisFlags.of(url), "Redis at " + url + " cannot be reached.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "127.0.0.1:1",
                "http://127.0.0.1:1",
                "redis://",
                "redis://:s3 cr@127.0.0.1:1",
                "redis://127.0.0.1:99999",
                "redis://127.0.0.1:1/orders",
                "redis://127.0.0.1:1?password=s3"
            })
    void aMalformedUrlIsRefusedWithoutBeingShown(String url) {
        assertRefused(RedisFlags.of(url), "with special characters percent-encoded.");
    }

    private static RedisFlags asUser(String url) {
        return RedisFlags.of(url.replace("//", "//semel@")).password(SECRET);
    }

    /** Uses every script, and every command in them. */
    private static void assertWorks(RedisFlags flags) {
        try (OpenLedger ledger = OpenLedger.redis(flags)) {
            long now = ledger.now();
            Sample twin = Sample.named("twin").unkeyed();
            Operation completed = ledger.change(ledger.add(twin.first(now)), it -> Sample.completed(it, "ord_1", now));
            Operation closed = ledger.change(
                    completed, it -> NoKeyRule.received(it, it, now).orElseThrow());
            Operation unknown =
                    ledger.change(ledger.change(closed, it -> twin.after(it, now)), it -> Sample.unknown(it, now));
            ledger.call(it -> {
                it.noteRepeat(unknown, Reason.OUTCOME_UNKNOWN);
                return Future.succeededFuture();
            });

            assertThat(ledger.repeats(unknown.id())).hasSize(1);
            assertThat(PausesTest.change(ledger, "refund", true)).isEqualTo(ledger.call(Ledger::pauses));
            assertThat(ledger.call(Ledger::census).get(unknown.state()).count()).isEqualTo(1);
            assertThat(ledger.condition()).isEqualTo(new Ledger.Condition(null, false, false, List.of()));
        }
    }

    private static void assertRefused(RedisFlags flags, String ending) {
        assertThatThrownBy(() -> OpenLedger.redis(flags))
                .isInstanceOf(LedgerUnavailable.class)
                .hasMessageEndingWith(ending)
                .message()
                .doesNotContain("s3");
    }
}
