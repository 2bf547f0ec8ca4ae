package dev.semel.ledger.redis;

import dev.semel.runtime.Resources;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;

/** A Lua script from the resources. */
record RedisScript(String source, String sha) {
    static final RedisScript WRITE = load("write");
    static final RedisScript WATCH = load("watch");
    static final RedisScript QUERY = load("query");
    static final RedisScript NOTE = load("note");
    static final RedisScript MEMO = load("memo");
    static final RedisScript SWEEP = load("sweep");

    // Redis does not begin a script that writes while it is past its maxmemory, unless the script has this flag.
    static final RedisScript MEMO_WHEN_FULL = MEMO.withFlag("allow-oom");
    static final RedisScript WRITE_WHEN_FULL = WRITE.withFlag("allow-oom");
    static final RedisScript WATCH_WHEN_FULL = WATCH.withFlag("allow-oom");
    static final RedisScript READ_PAUSES = load("pauses").withFlag("no-writes");
    static final RedisScript SWAP_PAUSES = load("pauses").withFlag("allow-oom");

    private static RedisScript load(String name) {
        return of(Resources.text("ledger/" + name + ".lua").orElseThrow());
    }

    private RedisScript withFlag(String flag) {
        return of(source.replaceFirst("^#!lua", "#!lua flags=" + flag));
    }

    private static RedisScript of(String source) {
        try {
            byte[] sha = MessageDigest.getInstance("SHA-1").digest(source.getBytes(StandardCharsets.UTF_8));
            return new RedisScript(source, HexFormat.of().formatHex(sha));
        } catch (GeneralSecurityException broken) {
            throw new IllegalStateException(broken);
        }
    }
}
