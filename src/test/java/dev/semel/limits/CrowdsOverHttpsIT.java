package dev.semel.limits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Connection;
import dev.semel.harness.Patience;
import dev.semel.harness.Request;
import dev.semel.harness.Unchecked;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Many callers at once, through TLS on both sides. */
@OnTheNativeExecutable
class CrowdsOverHttpsIT extends UnderCap {
    @Test
    void downloadsAllArrive() {
        Map<String, Long> outcomes = pileUp("https", 200, sink -> Request.get(sink.url("/held?bytes=" + MIB)));

        assertThat(outcomes).containsOnlyKeys(SERVED);
    }

    @Test
    void largeAnswersToWritesAllArrive() {
        Map<String, Long> outcomes = pileUp("https", 200, sink -> write(sink.url("/held?bytes=" + MIB)));

        assertThat(outcomes).containsOnlyKeys(SERVED);
    }

    @Test
    void uploadsWaitForTargetsThatDoNotRead() {
        byte[] file = new byte[24 * MIB];

        Map<String, Long> outcomes =
                pileUp("https", 8, sink -> Request.of("PUT", sink.url("/deaf")).body("application/octet-stream", file));

        assertThat(outcomes).containsOnlyKeys(SERVED);
    }

    @Test
    void newConnectionsAreAllServedAndAnOpenOneMeanwhile() {
        String url = sink("https").url("/orders");
        Connection open = open(url);

        List<CompletableFuture<String>> crowd = Stream.generate(() -> Unchecked.inBackground(() -> send(write(url))))
                .limit(1_300)
                .toList();
        do {
            assertThat(outcome(open, write(url))).isEqualTo(SERVED);
        } while (!crowd.stream().allMatch(CompletableFuture::isDone));

        assertThat(crowd).map(CompletableFuture::join).containsOnly(SERVED);
    }

    @Test
    void pastTheBuffersThoseStuckLongestAreCutOff() {
        // TLS would only add the time that this test takes to encrypt what fills the kernel's buffers.
        Sink sink = sink("http");
        Request endless = Request.get(sink.url("/files?bytes=" + 1024 * MIB));
        for (int i = 0; i < 800; i++) {
            Connection deaf = open(endless.url());
            Unchecked.run(() -> deaf.socket().setReceiveBufferSize(4 * KIB));
            deaf.write(endless);
        }
        Patience.until("Semel says that it cuts connections", () -> semel.log().contains("stopped reading"));

        assertThat(send(Request.get(sink.url("/files?bytes=" + 16 * MIB)))).isEqualTo(SERVED);
    }
}
