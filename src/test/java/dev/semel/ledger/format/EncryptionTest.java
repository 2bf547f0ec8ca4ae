package dev.semel.ledger.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.ledger.LedgerKey;
import dev.semel.ledger.Sample;
import dev.semel.ledger.SecretHandling;
import dev.semel.ledger.store.RecordCodec;
import dev.semel.operation.AttemptTransitions;
import dev.semel.operation.Operation;
import dev.semel.operation.OperatorTransitions;
import dev.semel.operation.Outcome;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EncryptionTest {
    private static final String HEX = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08";
    private static final LedgerKey KEY = LedgerKey.parse(HEX);
    private static final LedgerKey OTHER = LedgerKey.parse(LedgerKey.generate());
    private static final long NOW = 1_000_000;
    private static final OperatorTransitions.By OPERATOR = new OperatorTransitions.By("ada", "", NOW + 1, null);

    private final Operation inFlight = Sample.named("a").first(NOW);
    private final Operation completed = Sample.completed(inFlight, "order-1", NOW);

    private static RecordCodec codec(LedgerKey key, LedgerKey... old) {
        return new RecordCodec(
                new SecretHandling(key, List.of(old), answer -> false, (id, answer) -> false), warning -> {});
    }

    private static Operation read(RecordCodec reader, RecordCodec writer, Operation operation) {
        return reader.decode(operation.id().slot(), writer.encode(operation, operation.etag(), operation.requests()));
    }

    private static String text(StoredRecord stored) {
        return new String(stored.record(), ISO_8859_1)
                + (stored.content() == null ? "" : new String(stored.content(), ISO_8859_1));
    }

    @Test
    void parametersThatOnlyShowADecisionDoNotHoldUpARepeatOnceTheirKeyIsGone() {
        Operation decided = OperatorTransitions.correct(completed, completed.version(), "order-2", OPERATOR)
                .orElseThrow();

        Operation read = read(codec(OTHER), codec(KEY), decided);

        assertThat(read.revision().parameters()).isNull();
        assertThat(read.isUnreadable()).isFalse();
        assertThat(read(codec(KEY), codec(OTHER), read).revision().parameters())
                .isEqualTo(decided.revision().parameters());
    }

    @Test
    void aKeyIsTheSameInEverySpelling() {
        byte[] bytes = HexFormat.of().parseHex(HEX);
        String base64 = Base64.getEncoder().encodeToString(bytes);

        assertThat(List.of(
                        HEX.toUpperCase() + "\n",
                        "\uFEFF" + base64 + "\r\n",
                        Base64.getUrlEncoder().withoutPadding().encodeToString(bytes)))
                .allSatisfy(text -> assertThat(LedgerKey.parse(text).id()).isEqualTo(KEY.id()));
        assertThat(KEY.toString()).doesNotContain(HEX, base64);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''|is empty",
                "9f86d081884c7d659a2feaa0c55ad015|has 32 hex digits, not 64",
                "n4bQgYhMfWWaL+qgxVrQFQ==|has 16 bytes, not 32",
                "hunter2!|is neither base64 nor hex",
                "my secret key|has a space, a comma or a second line in it",
                "0000000000000000000000000000000000000000000000000000000000000000|is not random",
                "808182838485868788898a8b8c8d8e8f909192939495969798999a9b9c9d9e9f|is not random",
                "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef|is not random",
                "VGhlIHF1aWNrIGJyb3duIGZveCBqdW1wcyBvdmVyISE=|is not random",
                "correct-horse-battery-staple-and-more-words|is not random",
            })
    void aWeakOrMalformedKeyIsRefusedWithTheCause(String text, String cause) {
        assertThatThrownBy(() -> LedgerKey.parse(text)).hasMessage(cause);
    }

    @Test
    void everyGeneratedKeyIsAccepted() {
        for (int i = 0; i < 5_000; i++) {
            assertThat(LedgerKey.parse(LedgerKey.generate()).id()).hasSize(8);
        }
    }

    /** These bytes were made by another implementation, from the description in the manual. */
    @Test
    void theStoredFormatStaysAsItIs() {
        TaggedFields fields = new TaggedFields();
        fields.putBytes(
                RecordField.ENCRYPTED_PARAMETERS,
                HexFormat.of().parseHex("f0f62f66070707070707070707070707858ea485857ff50f81a2cc1a082fbad26506"));

        new Encryption(KEY, List.of()).open(fields, new OperationId("0".repeat(32), ""));

        assertThat(fields.bytes(RecordField.PARAMETERS)).asString().isEqualTo("{}");
    }

    @Test
    void anOldKeyOpensAndTheNextWriteUsesTheNewOne() {
        Operation opened = read(codec(OTHER, KEY), codec(KEY), completed);

        assertThat(opened).usingRecursiveComparison().isEqualTo(completed);
        assertThat(read(codec(OTHER), codec(OTHER, KEY), opened).locked()).isNull();
    }

    @Test
    void encryptedBytesOpenOnlyInTheirOwnRecordAndUnaltered() {
        StoredRecord stored = codec(KEY).encode(completed, 1, 1);
        Operation another = Sample.completed(Sample.named("b").first(NOW), "order-2", NOW);
        StoredRecord moved = new StoredRecord(codec(KEY).encode(another, 1, 1).record(), stored.content());
        byte[] altered = stored.content().clone();
        altered[altered.length - 2] ^= 1;

        assertThat(text(stored)).doesNotContain("total", "nginx");
        assertThat(text(codec(KEY).encode(completed, 1, 1))).isNotEqualTo(text(stored));
        assertThatThrownBy(() -> codec(KEY).decode(another.id().slot(), moved)).hasMessageContaining("damaged");
        assertThatThrownBy(() -> codec(KEY).decode(completed.id().slot(), new StoredRecord(stored.record(), altered)))
                .hasMessageContaining("damaged");
    }

    @Test
    void aProcessWithoutTheKeyWritesBackTheSameBytes() {
        for (RecordCodec stranger : List.of(codec(OTHER), codec(null))) {
            for (Operation operation : List.of(inFlight, completed)) {
                StoredRecord stored = codec(KEY).encode(operation, 1, 1);
                Operation locked = stranger.decode(operation.id().slot(), stored);

                assertThat(locked.locked().keyId()).isEqualTo(KEY.id());
                assertThat(text(stranger.encode(locked, 1, 1))).isEqualTo(text(stored));
            }
            assertThat(stranger.missingKeys()).containsExactly(KEY.id());
        }
    }

    @Test
    void itMayLapseAndResolveButNeitherSendNorDiscardAnAnswer() {
        RecordCodec stranger = codec(OTHER);
        Operation locked = read(stranger, codec(KEY), inFlight);
        Operation lapsed = AttemptTransitions.lapse(locked, Long.MAX_VALUE / 2).orElseThrow();
        Operation released = OperatorTransitions.resolveNotApplied(lapsed, lapsed.version(), OPERATOR)
                .orElseThrow();
        Operation resolved = OperatorTransitions.resolveCompleted(lapsed, lapsed.version(), "7", OPERATOR)
                .orElseThrow();
        Operation done = read(stranger, codec(KEY), completed);

        assertThat(isAllowed(locked, lapsed)).isTrue();
        assertThat(isAllowed(lapsed, released)).isTrue();
        assertThat(isAllowed(lapsed, resolved)).isTrue();
        assertThat(read(codec(KEY), stranger, resolved).revision().parameters())
                .isEqualTo(inFlight.revision().parameters());
        assertThat(isAllowed(released, Sample.named("a").after(released, NOW + 2)))
                .isFalse();
        assertThat(isAllowed(
                        done,
                        OperatorTransitions.correct(done, done.version(), "8", OPERATOR)
                                .orElseThrow()))
                .isFalse();
    }

    /** While keys are being rotated, another process may rewrite a record whose attempt is still running here. */
    @Test
    void itStillRecordsItsOwnAttempt() {
        Operation locked = read(codec(OTHER), codec(KEY), inFlight);
        Status.Completed result = (Status.Completed) completed.status();
        Operation settled = AttemptTransitions.settle(
                        locked,
                        inFlight,
                        new Outcome.Applied(result.answer(), "order-1", "", Evidence.ANSWER, null),
                        NOW)
                .orElseThrow();

        assertThat(isAllowed(locked, settled)).isTrue();
        Operation stored = read(codec(OTHER), codec(OTHER), settled);
        assertThat(stored.state()).isEqualTo(State.COMPLETED);
        assertThat(stored.locked()).isNull();
    }

    private static boolean isAllowed(Operation basis, Operation next) {
        return RecordCodec.inTheWayOf(codec(OTHER).change(basis, next, 2)) == null;
    }
}
