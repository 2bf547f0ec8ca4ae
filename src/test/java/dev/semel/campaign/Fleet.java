package dev.semel.campaign;

import dev.semel.harness.Agent;
import dev.semel.harness.Command;
import dev.semel.harness.FakeClock;
import dev.semel.harness.FaultLink;
import dev.semel.harness.Patience;
import dev.semel.harness.RedisServer;
import dev.semel.harness.Semel;
import dev.semel.ledger.LedgerKey;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** Sidecars and a console on one Redis. */
final class Fleet implements AutoCloseable {
    private static final Duration STEP_FORWARD = Duration.ofMinutes(10);
    /** Leases and pauses last this much longer, which the campaign must sit out. */
    private static final Duration STEP_BACK = Duration.ofSeconds(-5);

    private static final String KEY = LedgerKey.generate();

    private final FakeClock clock = new FakeClock();
    // Only this setting lets Redis go on unattended after it was killed together with a sidecar.
    private final RedisServer redis = RedisServer.startOn(clock, "--appendfsync", "always");
    private final FaultLink link = FaultLink.to(redis.port());
    private final List<Semel> sidecars;
    private final Semel console;
    private volatile long snapshotAt = System.nanoTime();

    Fleet(int size, String configuration) {
        console = Semel.with()
                .config(configuration)
                .redis(redis)
                .env("SEMEL_LEDGER_KEY", KEY)
                .flag("--role", "console")
                .start();
        sidecars = IntStream.range(0, size)
                .mapToObj(number -> {
                    Semel.Setup setup = Semel.with()
                            .config(configuration)
                            .flag("--redis", link.redisUrl())
                            .env("SEMEL_LEDGER_KEY", KEY)
                            .flag("--role", "sidecar");
                    // The first shares Redis' host, and so its clock.
                    if (number == 0) {
                        clock.environment().forEach(setup::env);
                    }
                    return setup.start();
                })
                .toList();
    }

    List<Agent> doors() {
        return sidecars.stream().map(Semel::agent).toList();
    }

    Semel console() {
        return console;
    }

    void killSidecar() {
        sidecars.get(ThreadLocalRandom.current().nextInt(sidecars.size())).restart();
    }

    void killRedis() {
        redis.restart();
    }

    void takeSnapshot() {
        snapshotAt = System.nanoTime();
        redis.call("SAVE");
    }

    /** As {@link System#nanoTime}. An operator reads it off the snapshot's file. */
    long snapshotAt() {
        return snapshotAt;
    }

    /** A Redis with an append-only file loads a snapshot only as that file's beginning. */
    void restartRedisFromSnapshot() {
        redis.kill();
        Command.of("sh", "-ec", """
                        rm appendonlydir/*
                        mv dump.rdb appendonlydir/appendonly.aof.1.base.rdb
                        echo 'file appendonly.aof.1.base.rdb seq 1 type b' >appendonlydir/appendonly.aof.manifest
                        """).in(redis.folder()).run().succeeded();
        redis.restart();
    }

    void stepClockForward() {
        clock.step(STEP_FORWARD);
    }

    void stepClockBack() {
        clock.step(STEP_BACK);
    }

    void cutLedgerConnections() {
        link.cut();
        Patience.sleep(20);
        link.heal();
    }

    @Override
    public void close() {
        sidecars.forEach(Semel::close);
        console.close();
        link.close();
        redis.close();
    }
}
