package dev.semel.ledger.redis;

import dev.semel.operation.parts.OperationId;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * The names of a namespace's keys. Records fall into 16 shards by their slot's first digit, and a shard's keys share a
 * hash tag. A group is the shards that one script may touch: each by itself on a cluster, otherwise all of them. Its
 * index and its history lie in its first shard.
 */
final class RedisKeys {
    private static final int SHARDS = 16;

    private final String escapedNamespace;
    private final boolean cluster;

    RedisKeys(String namespace, boolean cluster) {
        this.cluster = cluster;
        // Escaping keeps braces and colons out, so no namespace can spell another's keys.
        escapedNamespace = URLEncoder.encode(namespace, StandardCharsets.UTF_8);
    }

    private static int shard(OperationId id) {
        return Character.digit(id.slot().charAt(0), SHARDS);
    }

    int groups() {
        return cluster ? SHARDS : 1;
    }

    int group(OperationId id) {
        return cluster ? shard(id) : 0;
    }

    /** The record and the content of whichever operation stands in the slot. */
    List<String> slot(OperationId id) {
        return recordAndContent(key(shard(id), id.slot()));
    }

    /** The record and the content of an operation without a key, once another has taken over its slot. */
    List<String> own(OperationId id) {
        return recordAndContent(key(shard(id), id.slot() + id.generation()));
    }

    private static List<String> recordAndContent(String record) {
        return List.of(record, record + ":content");
    }

    /** The keys of a script that reads or writes a memo, which lies in the shard of its name's first digit. */
    List<String> forMemo(String name) {
        int shard = Character.digit(name.charAt(0), SHARDS);
        List<String> keys = declared(cluster ? shard : 0);
        keys.add(key(shard, name));
        return keys;
    }

    String repeats(OperationId id) {
        return key(shard(id), id.slot() + id.generation() + ":repeats");
    }

    /**
     * A key that never exists. For its sake a cluster refuses a script while the shard is half moved to another node,
     * where a moved record would pass for an absent one. Outside cluster mode it lies in another shard, so that a server
     * that is a cluster after all refuses every script.
     */
    String absent(int group) {
        return key(cluster ? group : 1, "absent");
    }

    /** What every script's keys begin with, then these of the group's. The caller may add more. */
    List<String> declared(int group, String... names) {
        List<String> keys = new ArrayList<>(List.of(absent(group), key(group, "index")));
        for (String name : names) {
            keys.add(key(group, name));
        }
        return keys;
    }

    List<String> forWrite(int group) {
        return declared(group, "epoch", "history", "writers");
    }

    List<String> forWatch(int group) {
        return declared(group, "epoch", "history", "writers", "roll", "awaited", "steps");
    }

    /** Every send depends on this key. A cluster serves a single key even while its shard is being moved. */
    List<String> pauses() {
        return List.of(key(0, "pauses"));
    }

    private String key(int shard, String name) {
        return "semel:{" + escapedNamespace + ":" + Character.forDigit(shard, SHARDS) + "}:" + name;
    }
}
