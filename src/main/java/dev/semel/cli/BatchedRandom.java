package dev.semel.cli;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.random.RandomGenerator;

/** Secure random numbers for one thread. They are drawn many at a time, because a draw costs more than its bytes do. */
final class BatchedRandom implements RandomGenerator {
    private static final int BATCH = 128;

    private final SecureRandom source = new SecureRandom();
    private final long[] drawn = new long[BATCH];
    private int left;

    @Override
    public long nextLong() {
        if (left == 0) {
            byte[] bytes = new byte[BATCH * Long.BYTES];
            source.nextBytes(bytes);
            ByteBuffer.wrap(bytes).asLongBuffer().get(drawn);
            left = BATCH;
        }
        return drawn[--left];
    }
}
