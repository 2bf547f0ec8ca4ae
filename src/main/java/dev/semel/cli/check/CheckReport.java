package dev.semel.cli.check;

import static dev.semel.request.secrets.Secrets.MASK;

import dev.semel.http.Request;
import dev.semel.http.Response;
import dev.semel.operation.Admission;
import dev.semel.operation.Arrival;
import dev.semel.operation.LookUpResult;
import dev.semel.operation.Operation;
import dev.semel.operation.Proposal;
import dev.semel.operation.parts.Obstacle;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.Reading;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.SavedRequest;
import dev.semel.operation.parts.Subject;
import dev.semel.policy.route.DeliverySettings;
import dev.semel.policy.route.LookUp;
import dev.semel.policy.route.Precondition;
import dev.semel.policy.route.UnusableRequest;
import dev.semel.policy.route.Write;
import dev.semel.request.Credentials;
import dev.semel.request.Json;
import dev.semel.request.secrets.Secrets;
import dev.semel.telemetry.LogFormat;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells what Semel would do with a protected write. */
final class CheckReport {
    private static final int LONGEST_BODY = 2000;

    private final Write write;
    private final Proposal proposal;
    private final Operation operation;
    private final boolean idIsKnown;
    private final List<String> secrets;

    /** Of the {@code variables} that the configuration names, those that sound like secrets are not shown. */
    CheckReport(Write write, @Nullable OperationId given, Set<String> variables) {
        secrets = Stream.concat(
                        write.credentials().values().values().stream().map(Json::text),
                        variables.stream().filter(CheckReport::soundsSecret).map(System::getenv))
                .filter(secret -> secret != null && !secret.isBlank())
                .toList();
        this.write = write;
        proposal = write.proposal();
        idIsKnown = given != null || proposal.keyed();
        long now = System.currentTimeMillis();
        Operation first =
                Admission.first(proposal, Arrival.at(now), now, new Random()).operation();
        operation = given == null ? first : first.withId(given);
    }

    /** Gives the look-up's request, if the route has one. */
    Optional<Request> explain() throws UnusableRequest {
        Subject subject = proposal.subject();
        Revision revision = proposal.revision();
        say("Route", subject.route());
        say(
                "Decision",
                proposal.needsApproval()
                        ? "protected, and held for approval" + (proposal.approvers() > 1 ? " by two operators" : "")
                        : "protected");
        say("Identity", identity());
        sayIfThere("Event", subject.eventName());
        sayIfThere("Account", subject.account());
        sayIfThere("Operation", idIsKnown ? operation.id().toString() : null);
        say("Fingerprint", revision.fingerprint());
        Write.Distinctions parts = write.distinctions();
        sayIfAny("with the headers ", parts.arguments());
        sayIfAny("without ", parts.leftOut());
        if ((!proposal.keyed() || subject.isNamedByEvent()) && !parts.context().isEmpty()) {
            say("Told apart by", excerpt(String.join(", ", parts.context())));
        }
        say("Credentials", credentials(write.credentials()));
        sayIfThere("Summary", revision.summary());
        sayIfThere("Source", revision.sourceRevision());
        say("Recorded", excerpt(new String(Objects.requireNonNull(revision.parameters()), StandardCharsets.UTF_8)));
        say("Reference", operation.id().reference() + (idIsKnown ? "" : " (an example: without a key it is random)"));
        Precondition precondition = write.precondition().orElse(null);
        if (precondition != null) {
            say("Precondition", line(precondition.call(operation.id())));
        }
        Request sent = write.outgoing(operation);
        say("Sent as", line(sent));
        for (int i = 0; i < sent.headers().size(); i++) {
            String name = sent.headers().name(i);
            String value = sent.headers().value(i);
            if (!write.call().headers().all(name).contains(value)) {
                say("", "with " + name + ": " + (soundsSecret(name) ? MASK : value));
            }
        }
        explainDelivery();
        return explainReconciling();
    }

    private void explainDelivery() {
        DeliverySettings delivery = write.delivery();
        if (delivery != null) {
            SavedRequest saved = delivery.save(write.call(), System.currentTimeMillis(), 0);
            Obstacle obstacle = saved.obstacle();
            say(
                    "Delivery",
                    obstacle != null
                            ? "none, because " + obstacle.clause()
                            : "saved, and sent by Semel itself in up to " + delivery.tries() + " tries, until "
                                    + Instant.ofEpochMilli(saved.bounds().expiresAt()));
        }
    }

    private String identity() {
        if (proposal.subject().isNamedByEvent()) {
            return "its event and its fingerprint, so an identical request in that event is the same operation";
        }
        return proposal.keyed()
                ? proposal.subject().intent() + ", from " + write.identifiedBy()
                : "no key, so an identical request is held only while the first is in flight, in doubt or unanswered";
    }

    private Optional<Request> explainReconciling() throws UnusableRequest {
        Optional<LookUp> lookUp = write.lookUp();
        String resend = proposal.providerKeyLasts() == 0 ? "" : "a resend under the provider key, then ";
        say("If lost", resend + (lookUp.isPresent() ? "the look-up, then " : "") + "an operator settles it");
        if (lookUp.isEmpty()) {
            say("Look-up", "none");
            return Optional.empty();
        }
        Request question = lookUp.get().call(operation, write, null);
        say("Look-up", line(question));
        return Optional.of(question);
    }

    Operation operation() {
        return operation;
    }

    /** Tells what the precondition read, and whether the write would go on. */
    boolean holds(Reading reading) {
        say("Read", reading.status() + " " + excerpt(new String(reading.shown(), StandardCharsets.UTF_8)));
        say("Holds", reading.holds() ? "yes" : "no: the write would get 412 precondition_failed");
        return reading.holds();
    }

    /** Tells what the look-up's answer shows, and whether that would complete the operation. */
    boolean found(Response answer) {
        LookUpResult result = write.lookUp().orElseThrow().read(operation, write, answer);
        say("Answer", answer.status() + " " + masked(answer));
        say("Finding", finding(result));
        if (result instanceof LookUpResult.One one && one.answer() != null) {
            say("Replayed as", masked(one.answer()));
        }
        return result instanceof LookUpResult.One;
    }

    private static String finding(LookUpResult result) {
        if (result instanceof LookUpResult.One one) {
            String id = one.resultId() == null ? "" : ", " + one.resultId();
            return "one object" + id + ": the operation would be completed";
        } else if (result instanceof LookUpResult.Several several) {
            return several.count()
                    + " objects: it would stay unknown. If they are no duplicates, found must select by $reference";
        } else if (result instanceof LookUpResult.None none) {
            return none.provesAbsenceAfter() == RecordSettings.FOREVER
                    ? "nothing: it would stay unknown. If Semel has sent this write, the target dropped the stamp or cannot search for it"
                    : "nothing, and absent holds: once absent-after has passed, the write could be sent again";
        }
        return "inconclusive: " + ((LookUpResult.Inconclusive) result).detail();
    }

    private static boolean soundsSecret(String name) {
        return Credentials.isSecretHeader(name.toLowerCase(Locale.ROOT));
    }

    private static String credentials(Credentials credentials) {
        Stream<String> headers =
                IntStream.range(0, credentials.headers().size()).mapToObj(credentials.headers()::name);
        Stream<String> others = credentials.values().keySet().stream()
                .map(place -> place.toString().replace('/', '.'))
                .sorted();
        return credentials.isEmpty() ? "none" : Stream.concat(headers, others).collect(Collectors.joining(", "));
    }

    private String line(Request call) {
        String[] target = call.target().split("(?=\\?)", 2);
        String body = Secrets.maskText(target[0], new String(call.body(), StandardCharsets.UTF_8));
        String url = Secrets.maskPath(call.destination().host(), target[0])
                + (target.length > 1 ? Secrets.maskText(target[1]) : "");
        String line = (call.method() + " " + url + " " + excerpt(body)).strip();
        for (String secret : secrets) {
            line = line.replace(secret, MASK).replace(URLEncoder.encode(secret, StandardCharsets.UTF_8), MASK);
        }
        return line;
    }

    private static String masked(Response answer) {
        return excerpt(Secrets.maskText(new String(answer.body(), StandardCharsets.UTF_8)));
    }

    private static String excerpt(String whole) {
        String text = whole.substring(0, Math.min(whole.length(), LONGEST_BODY)).strip();
        return text.replaceAll("\\R\\s*+", " ") + (whole.length() > LONGEST_BODY ? "..." : "");
    }

    static void say(String label, String text) {
        System.out.println("%-13s %s".formatted(label, LogFormat.plain(text)));
    }

    private static void sayIfAny(String start, List<String> names) {
        if (!names.isEmpty()) {
            say("", start + excerpt(String.join(", ", names)));
        }
    }

    private static void sayIfThere(String label, @Nullable String text) {
        if (text != null) {
            say(label, text);
        }
    }
}
