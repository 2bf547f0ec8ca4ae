package dev.semel.ledger;

import dev.semel.harness.Patience;
import dev.semel.harness.Ports;
import dev.semel.harness.RedisServer;
import dev.semel.harness.TestAuthority;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A real Redis Cluster of three masters. */
final class RedisCluster implements AutoCloseable {
    private static final int MASTERS = 3;
    private static final int HASH_SLOTS = 16_384;

    private final List<RedisServer> nodes = new ArrayList<>();
    private final int nodeTimeoutMillis;

    private final TestAuthority.Leaf certificate;

    RedisCluster(int nodeTimeoutMillis) {
        this(nodeTimeoutMillis, null);
    }

    /** Its nodes announce their addresses and their TLS ports, all under one certificate. */
    static RedisCluster withTls(TestAuthority.Leaf certificate) {
        return new RedisCluster(60_000, certificate);
    }

    private RedisCluster(int nodeTimeoutMillis, TestAuthority.Leaf certificate) {
        this.certificate = certificate;
        this.nodeTimeoutMillis = nodeTimeoutMillis;
        for (int i = 0; i < MASTERS; i++) {
            RedisServer master = startNode();
            master.call("CLUSTER", "SET-CONFIG-EPOCH", i + 1);
            master.call("CLUSTER", "ADDSLOTSRANGE", i * HASH_SLOTS / MASTERS, (i + 1) * HASH_SLOTS / MASTERS - 1);
        }
        introduce();
    }

    /** Gives each master a replica, and waits until every node knows. */
    void addReplicas() {
        for (int i = 0; i < MASTERS; i++) {
            startNode();
        }
        introduce();
        for (int i = 0; i < MASTERS; i++) {
            nodes.get(MASTERS + i).call("CLUSTER", "REPLICATE", id(nodes.get(i)));
        }
        awaitReplicas();
    }

    void awaitReplicas() {
        Patience.until(
                "every master has a replica in step",
                () -> nodes.stream().filter(Replication::isInStep).count() == MASTERS
                        && nodes.stream()
                                .allMatch(node -> text(node, "CLUSTER", "NODES")
                                                .lines()
                                                .filter(line -> line.contains("slave") && !line.contains("fail"))
                                                .count()
                                        == MASTERS));
    }

    List<RedisServer> nodes() {
        return nodes;
    }

    int tlsPort(int node) {
        return Integer.parseInt((String) ((List<?>) nodes.get(node).call("CONFIG", "GET", "tls-port")).get(1));
    }

    String[] urls() {
        return nodes.stream().map(RedisServer::url).toArray(String[]::new);
    }

    /** The hash slot of one of a namespace's shards. */
    long hashSlot(String namespace, char shard) {
        return (Long) nodes.get(0).call("CLUSTER", "KEYSLOT", "{" + namespace + ":" + shard + "}");
    }

    RedisServer owner(long hashSlot) {
        for (Object each : (List<?>) nodes.get(0).call("CLUSTER", "SLOTS")) {
            List<?> range = (List<?>) each;
            if ((Long) range.get(0) <= hashSlot && hashSlot <= (Long) range.get(1)) {
                long port = (Long) ((List<?>) range.get(2)).get(1);
                return nodes.stream()
                        .filter(node -> node.port() == port)
                        .findFirst()
                        .orElseThrow();
            }
        }
        throw new AssertionError("No node has hash slot " + hashSlot);
    }

    /** Moves a hash slot to another master as {@code redis-cli} does, and runs {@code midway} with half its keys gone. */
    void move(long hashSlot, Runnable midway) {
        RedisServer from = owner(hashSlot);
        List<RedisServer> masters = nodes.stream().filter(Replication::isMaster).toList();
        RedisServer to = masters.get((masters.indexOf(from) + 1) % masters.size());
        to.call("CLUSTER", "SETSLOT", hashSlot, "IMPORTING", id(from));
        from.call("CLUSTER", "SETSLOT", hashSlot, "MIGRATING", id(to));
        migrate(from, to, hashSlot, (Long) from.call("CLUSTER", "COUNTKEYSINSLOT", hashSlot) / 2);
        midway.run();
        migrate(from, to, hashSlot, Integer.MAX_VALUE);
        Stream.concat(Stream.of(to, from), masters.stream())
                .distinct()
                .forEach(master -> master.call("CLUSTER", "SETSLOT", hashSlot, "NODE", id(to)));
        Patience.until("the first node knows of the move", () -> owner(hashSlot) == to);
    }

    @Override
    public void close() {
        nodes.forEach(RedisServer::close);
    }

    private static void migrate(RedisServer from, RedisServer to, long hashSlot, long count) {
        for (Object key : (List<?>) from.call("CLUSTER", "GETKEYSINSLOT", hashSlot, count)) {
            from.call("MIGRATE", "127.0.0.1", to.port(), key, 0, Patience.LIMIT.toMillis());
        }
    }

    private RedisServer startNode() {
        List<Object> arguments = new ArrayList<>(List.of(
                "--cluster-enabled",
                "yes",
                "--enable-debug-command",
                "local",
                "--cluster-port",
                Ports.free(),
                "--cluster-node-timeout",
                nodeTimeoutMillis,
                "--cluster-replica-validity-factor",
                0,
                "--cluster-allow-replica-migration",
                "no"));
        if (certificate != null) {
            arguments.addAll(List.of("--tls-port", Ports.free(), "--tls-cluster", "yes", "--tls-auth-clients", "no"));
            arguments.addAll(
                    List.of("--tls-cert-file", certificate.certificate(), "--tls-key-file", certificate.key()));
            arguments.addAll(List.of("--tls-ca-cert-file", TestAuthority.TRUSTED.pem()));
        }
        RedisServer node = Replication.server(arguments.toArray());
        nodes.add(node);
        return node;
    }

    private void introduce() {
        for (RedisServer node : nodes) {
            Object busPort = ((List<?>) node.call("CONFIG", "GET", "cluster-port")).get(1);
            nodes.subList(0, nodes.indexOf(node))
                    .forEach(other -> other.call("CLUSTER", "MEET", "127.0.0.1", node.port(), busPort));
        }
        Patience.until(
                "the nodes agree",
                () -> nodes.stream()
                        .allMatch(node -> text(node, "CLUSTER", "INFO").contains("cluster_state:ok")
                                && nodes.stream()
                                        .map(RedisCluster::id)
                                        .allMatch(text(node, "CLUSTER", "NODES")::contains)));
    }

    private static String id(RedisServer node) {
        return text(node, "CLUSTER", "MYID");
    }

    private static String text(RedisServer node, Object... words) {
        return (String) node.call(words);
    }
}
