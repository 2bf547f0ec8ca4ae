package dev.semel.ledger.format;

import dev.semel.http.Destination;
import dev.semel.http.Headers;
import dev.semel.http.Response;
import dev.semel.operation.Aliases.Alias;
import dev.semel.operation.parts.Approval;
import dev.semel.operation.parts.AttemptHistory;
import dev.semel.operation.parts.EarlierRevisions;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.Notice;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.OwedAnswers;
import dev.semel.operation.parts.PendingWebhook;
import dev.semel.operation.parts.Reading;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.RoutineCounter;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.Subject;
import dev.semel.operation.parts.TraceLink;
import dev.semel.operation.parts.UnknownCause;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How the values that a record is made of are laid out, alike in formats 1 and 2 where both have them. These layouts,
 * and the names of enum constants, are stored formats.
 */
final class Layouts {
    /** The bits of the last number of the settings. */
    private static final int RECONCILABLE = 1;

    private static final int STAMPED = 2;
    private static final int OBSERVED = 4;
    private static final int COMPACT = 8;

    private Layouts() {}

    static String readGeneration(FieldReader in) {
        String text = in.text();
        if (!text.isEmpty() && HexFormat.of().parseHex(text).length != Long.BYTES) {
            throw new IllegalArgumentException("not a generation");
        }
        return text;
    }

    static OperationId id(String text) {
        return OperationId.parse(text).orElseThrow(IllegalArgumentException::new);
    }

    static void writeSubject(FieldWriter out, Subject subject) {
        out.text(subject.route()).flag(subject.tls());
        out.text(subject.destination().host()).number(subject.destination().port());
        out.text(subject.account()).text(subject.intent());
    }

    static Subject readSubject(FieldReader in) {
        return new Subject(
                in.text(), in.flag(), new Destination(in.text(), in.integer()), in.optionalText(), in.optionalText());
    }

    static void writeTrace(FieldWriter out, TraceLink trace) {
        out.raw(HexFormat.of().parseHex(trace.traceId() + trace.spanId()));
    }

    static TraceLink readTrace(FieldReader in) {
        return new TraceLink(
                HexFormat.of().formatHex(in.raw(16)), HexFormat.of().formatHex(in.raw(8)));
    }

    static void writeEvent(FieldWriter out, Subject.InEvent event) {
        out.text(event.name()).flag(event.identifies()).text(event.headers()).text(event.randomHeaders());
        out.text(event.caller()).text(event.credential()).text(event.change().name());
        Subject.Toggle toggle = event.toggle();
        out.list(event.fields(), out::text).flag(toggle != null);
        if (toggle != null) {
            out.text(toggle.pair()).flag(toggle.on());
        }
        out.list(event.runs(), out::text).list(event.replays(), out::number);
    }

    static Subject.InEvent readEvent(FieldReader in) {
        return new Subject.InEvent(
                in.text(),
                in.flag(),
                in.text(),
                in.text(),
                in.text(),
                in.text(),
                Subject.Change.valueOf(in.text()),
                in.list(in::text),
                in.flag() ? new Subject.Toggle(in.text(), in.flag()) : null,
                in.list(in::text),
                in.list(in::number));
    }

    static void writeHashes(FieldWriter out, RequestHashes hashes) {
        out.text(hashes.exact()).text(hashes.rules()).text(hashes.context()).text(hashes.outline());
        out.list(hashes.figures(), out::text).text(hashes.url());
    }

    static RequestHashes readHashes(FieldReader in) {
        return new RequestHashes(in.text(), in.text(), in.text(), in.text(), in.list(in::text), in.text());
    }

    static void writeSettings(FieldWriter out, RecordSettings settings) {
        out.number(settings.keepAnswer()).number(settings.keepKey());
        out.number(settings.missedWindow()).number(settings.repeatWindow());
        out.number((settings.reconcilable() ? RECONCILABLE : 0)
                | (settings.stamped() ? STAMPED : 0)
                | (settings.observed() ? OBSERVED : 0)
                | (settings.compact() ? COMPACT : 0));
    }

    static RecordSettings readSettings(FieldReader in) {
        long keepAnswer = in.number();
        long keepKey = in.number();
        long missedWindow = in.number();
        long repeatWindow = in.number();
        long bits = in.number();
        return new RecordSettings(
                keepAnswer,
                keepKey,
                missedWindow,
                repeatWindow,
                (bits & RECONCILABLE) != 0,
                (bits & STAMPED) != 0 ? RecordSettings.SOME_STAMP : "",
                (bits & OBSERVED) != 0,
                RecordSettings.FOREVER,
                (bits & COMPACT) != 0);
    }

    static void writeStatus(FieldWriter out, Status status) {
        out.text(status.state().name());
        if (status instanceof Status.Ready ready) {
            out.number(ready.nextAttemptAt());
        } else if (status instanceof Status.InFlight flight) {
            Status.Unknown resending = flight.resending();
            out.flag(resending != null);
            if (resending != null) {
                writeUnknown(out, resending);
            }
        } else if (status instanceof Status.Completed completed) {
            out.text(completed.evidence().name()).text(completed.resultId()).number(completed.replayUntil());
        } else if (status instanceof Status.Unknown unknown) {
            writeUnknown(out, unknown);
        }
    }

    static Status readStatus(FieldReader in, @Nullable Response answer, @Nullable String location) {
        return switch (State.valueOf(in.text())) {
            case AWAITING_APPROVAL -> new Status.AwaitingApproval();
            case DENIED -> new Status.Denied();
            case CANCELLED -> new Status.Cancelled();
            case READY -> new Status.Ready(in.number());
            case IN_FLIGHT -> new Status.InFlight(in.flag() ? readUnknown(in) : null);
            case COMPLETED ->
                new Status.Completed(Evidence.valueOf(in.text()), in.optionalText(), answer, in.number(), location);
            case FAILED -> new Status.Failed();
            case UNKNOWN -> readUnknown(in);
        };
    }

    private static void writeUnknown(FieldWriter out, Status.Unknown unknown) {
        out.text(unknown.cause().name()).number(unknown.since()).number(unknown.checks());
        out.number(unknown.checkAt()).number(unknown.claimedUntil());
    }

    private static Status.Unknown readUnknown(FieldReader in) {
        return new Status.Unknown(UnknownCause.valueOf(in.text()), in.number(), in.integer(), in.number(), in.number());
    }

    static void writeSends(FieldWriter out, AttemptHistory sends) {
        out.number(sends.total()).number(sends.ofRevision()).fixed(sends.token(), 8);
        out.number(sends.sentAt()).number(sends.deadline());
        writeProviderKey(out, sends.providerKey());
    }

    static void writeProviderKey(FieldWriter out, AttemptHistory.@Nullable ProviderKey key) {
        out.flag(key != null);
        if (key != null) {
            out.text(key.value()).number(key.firstSentAt()).flag(key.retired());
        }
    }

    static AttemptHistory readSends(FieldReader in) {
        return new AttemptHistory(
                in.integer(), in.integer(), in.fixed(8), in.number(), in.number(), readProviderKey(in));
    }

    static AttemptHistory.@Nullable ProviderKey readProviderKey(FieldReader in) {
        return in.flag() ? new AttemptHistory.ProviderKey(in.text(), in.number(), in.flag()) : null;
    }

    static void writeApproval(FieldWriter out, Approval approval) {
        Approval.Decision decision = approval.decision();
        out.number(approval.lasts()).flag(decision != null);
        if (decision != null) {
            out.flag(decision.granted()).text(decision.revision());
            out.text(decision.operator()).number(decision.at());
        }
    }

    static Approval readApproval(FieldReader in, EarlierRevisions earlier) {
        return new Approval(
                in.number(),
                1,
                null,
                in.flag() ? new Approval.Decision(in.flag(), in.text(), in.text(), in.number()) : null,
                earlier);
    }

    static void writeDenials(FieldWriter out, List<EarlierRevisions.Denial> denials) {
        out.list(
                denials,
                denial -> out.text(denial.revision()).text(denial.operator()).number(denial.at()));
    }

    static List<EarlierRevisions.Denial> readDenials(FieldReader in) {
        return in.list(() -> new EarlierRevisions.Denial(in.text(), in.text(), in.number()));
    }

    static void writeBlobs(FieldWriter out, List<byte[]> blobs) {
        out.list(blobs, out::blob);
    }

    static List<byte[]> readBlobs(FieldReader in) {
        return in.list(in::blob);
    }

    static void writeApprovers(FieldWriter out, Approval approval) {
        Approval.First first = approval.first();
        out.number(approval.approvers()).flag(first != null);
        if (first != null) {
            out.text(first.operator()).text(first.token()).number(first.at());
        }
    }

    static Approval readApprovers(FieldReader in, Approval rest) {
        return new Approval(
                rest.lasts(),
                in.integer(),
                in.flag() ? new Approval.First(in.text(), in.text(), in.number()) : null,
                rest.decision(),
                rest.earlier());
    }

    static void writeReading(FieldWriter out, Reading reading) {
        out.number(reading.at()).flag(reading.holds()).text(reading.request()).number(reading.status());
        out.blob(reading.shown());
    }

    static Reading readReading(FieldReader in) {
        return new Reading(in.number(), in.flag(), in.text(), in.integer(), in.blob());
    }

    static void writeFlags(FieldWriter out, Set<Flag> flags) {
        out.list(flags.stream().sorted().toList(), flag -> out.text(flag.name()));
    }

    static Set<Flag> readFlags(FieldReader in) {
        return Set.copyOf(in.list(() -> Flag.valueOf(in.text())));
    }

    static void writeWebhook(FieldWriter out, PendingWebhook webhook) {
        out.list(
                webhook.notices(),
                notice -> out.text(notice.type().name())
                        .number(notice.at())
                        .number(notice.version())
                        .text(notice.state().name())
                        .text(notice.revision())
                        .text(notice.operator()));
        out.number(webhook.dueAt()).number(webhook.tries());
    }

    static PendingWebhook readWebhook(FieldReader in) {
        List<Notice> notices = in.list(() -> new Notice(
                Notice.Type.valueOf(in.text()),
                in.number(),
                in.number(),
                State.valueOf(in.text()),
                in.text(),
                in.optionalText()));
        if (notices.isEmpty()) {
            throw new IllegalArgumentException("a webhook without a notice");
        }
        return new PendingWebhook(notices, in.number(), in.integer());
    }

    static void writeRoutine(FieldWriter out, RoutineCounter routine) {
        out.list(routine.receipts(), out::number).number(routine.until());
    }

    static RoutineCounter readRoutine(FieldReader in) {
        return new RoutineCounter(in.list(in::number), in.number());
    }

    static void writeAliases(FieldWriter out, List<Alias> aliases) {
        out.list(aliases, alias -> out.text(alias.slot()).flag(alias.keyed()).text(alias.fingerprint()));
    }

    static List<Alias> readAliases(FieldReader in) {
        return in.list(() -> new Alias(in.text(), in.flag(), in.text()));
    }

    static void writeOwed(FieldWriter out, OwedAnswers owed) {
        out.number(owed.answers()).number(owed.unreceived()).number(owed.missedAt());
        out.number(owed.burstAt()).number(owed.burst());
    }

    static OwedAnswers readOwed(FieldReader in) {
        return new OwedAnswers(in.integer(), in.integer(), in.number(), in.number(), in.integer());
    }

    static void writeJournal(FieldWriter out, List<JournalEntry> journal) {
        out.list(
                journal,
                entry -> out.number(entry.at())
                        .text(entry.kind().name())
                        .text(entry.operator())
                        .text(entry.detail()));
    }

    static List<JournalEntry> readJournal(FieldReader in) {
        return in.list(() ->
                new JournalEntry(in.number(), JournalEntry.Kind.valueOf(in.text()), in.optionalText(), in.text()));
    }

    static void writeAnswer(FieldWriter out, Response answer) {
        out.number(answer.status()).text(answer.phrase());
        writeHeaders(out, answer.headers());
        out.blob(answer.body());
    }

    static void writeHeaders(FieldWriter out, Headers headers) {
        out.number(headers.size());
        for (int i = 0; i < headers.size(); i++) {
            out.text(headers.name(i)).text(headers.value(i));
        }
    }

    static Response readAnswer(FieldReader in) {
        return new Response(in.integer(), in.text(), readHeaders(in), in.blob());
    }

    static Headers readHeaders(FieldReader in) {
        List<String> namesAndValues = new ArrayList<>();
        for (long left = 2L * in.count(); left > 0; left--) {
            namesAndValues.add(in.text());
        }
        return Headers.of(namesAndValues);
    }
}
