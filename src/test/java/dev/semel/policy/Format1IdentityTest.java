package dev.semel.policy;

import static dev.semel.policy.Format1Requests.NO_ROUTES;
import static dev.semel.policy.Format1Requests.ORDER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.operation.Proposal;
import dev.semel.operation.parts.Revision;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Requests still find the records of format 1, by the slots and hashes that were really written. */
class Format1IdentityTest {
    static List<String> written() throws IOException {
        List<String> lines = Files.readAllLines(Path.of("src/test/resources/policy/format-1-hashes.txt"));
        return lines.subList(1, lines.size());
    }

    @ParameterizedTest
    @MethodSource("written")
    void aRequestKnowsItsFormerSlotAndHashes(String line) {
        String[] words = line.split(" ", 3);
        Format1Requests.Case sent = Format1Requests.all().get(words[0]);
        Proposal now = sent.sample().proposal(sent.policy());

        if (words[0].startsWith("same-")) {
            assertThat(now.slot() + " " + hashes(now.revision())).isEqualTo(words[1] + " " + words[2]);
        } else {
            assertThat(hashes(now.former().revision())).isEqualTo(words[2]);
            assertThat(now.slot().equals(words[1]) || now.former().slots().contains(words[1]))
                    .isTrue();
        }
        if (words[0].endsWith("-keyed")) {
            assertThat(now.slot()).as("a keyed slot never moves").isEqualTo(words[1]);
        }
    }

    @Test
    void everyRequestIsPinned() throws IOException {
        assertThat(written().stream().map(line -> line.split(" ", 2)[0]))
                .containsExactlyElementsOf(Format1Requests.all().keySet());
    }

    @Test
    void aFirstRouteLooksWhereTheRequestWentWithoutIt() {
        Policy first = Sample.orders("key: .body.invoice", "ignore: .body.memo", "account: .body.total");

        assertThat(ORDER.proposal(first).former().slots()).contains(ORDER.slot(NO_ROUTES));
    }

    @Test
    void anOrdinaryRequestHasNothingElseToLookFor() {
        assertThat(ORDER.proposal(NO_ROUTES).former()).isNull();
        assertThat(ORDER.with("Semel-Intent", "a")
                        .with("Authorization", "Bearer t")
                        .proposal(NO_ROUTES)
                        .former())
                .isNull();
    }

    private static String hashes(Revision revision) {
        return (revision.digest() + " " + revision.fingerprint() + " " + revision.credential()).strip();
    }
}
