package dev.semel.telemetry;

import dev.semel.runtime.Workers;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/**
 * Lines on their way out. A thread of its own writes them in batches, so that a request costs no system call and a
 * reader that stalls cannot stall the proxy: once the buffer is full, lines are dropped and counted.
 */
final class LogBuffer implements AutoCloseable {
    static final int CAPACITY = 1 << 20;
    private static final long BATCH_MILLIS = 10;
    private static final long CLOSE_MILLIS = 2000;

    private final PrintStream out;
    private final Thread writer = Workers.named("log").newThread(this::writeUntilClosed);
    private final StringBuilder pending = new StringBuilder();
    private boolean closed;

    LogBuffer(PrintStream out) {
        this.out = out;
        writer.start();
    }

    /** Gives whether there was room. */
    synchronized boolean offer(StringBuilder line) {
        if (pending.length() + line.length() > CAPACITY) {
            return false;
        }
        if (pending.isEmpty()) {
            notifyAll();
        }
        pending.append(line);
        return true;
    }

    private void writeUntilClosed() {
        try {
            for (String batch = take(); !batch.isEmpty(); batch = take()) {
                out.writeBytes(batch.getBytes(StandardCharsets.UTF_8));
                out.flush();
                Thread.sleep(BATCH_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized String take() throws InterruptedException {
        while (pending.isEmpty() && !closed) {
            wait();
        }
        String batch = pending.toString();
        pending.setLength(0);
        return batch;
    }

    /** Waits for what is buffered to be written, but not for ever. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            notifyAll();
        }
        try {
            writer.join(CLOSE_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
