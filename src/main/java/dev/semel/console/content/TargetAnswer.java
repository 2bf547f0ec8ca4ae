package dev.semel.console.content;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.semel.http.Response;
import dev.semel.ledger.Memo;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import dev.semel.request.secrets.AnswerExcerpt;
import dev.semel.request.secrets.Secrets;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** What the target said to an operation's latest send, as {@code answer}, and why not as {@code answer_note}. */
public final class TargetAnswer {
    private TargetAnswer() {}

    public static void addTo(ObjectNode document, Operation operation, Optional<Memo> noted, boolean mayRead) {
        document.putNull("answer").putNull("answer_note");
        Response stored = operation.answer();
        Optional<Memo> excerpt = noted.filter(memo ->
                memo.at() == operation.sends().sentAt() && operation.sends().ofRevision() > 0);
        Revision revision = operation.revision();
        if (stored == null && excerpt.isEmpty()) {
            explainAbsence(document, operation);
        } else if (!mayRead) {
            document.put("answer_note", "Reading the target's answer needs the right to resolve.");
        } else if (stored == null) {
            document.putRawValue("answer", new RawValue(new String(excerpt.get().content(), StandardCharsets.UTF_8)));
        } else if (mayHideSecrets(operation)) {
            document.put(
                    "answer_note",
                    "Its answer may repeat a masked value that Semel cannot pick out, so it is not shown.");
        } else {
            document.set("answer", AnswerExcerpt.ofStored(stored, revision.path(), revision.parameters()));
            document.put("answer_note", isFromLookUp(operation) ? "This is what the look-up found." : null);
        }
    }

    /** Format 1 does not note where an answer repeats a secret of its request, and a look-up does so only for credentials. */
    private static boolean mayHideSecrets(Operation operation) {
        Revision revision = operation.revision();
        byte[] parameters = revision.parameters();
        boolean masked = parameters == null || new String(parameters, StandardCharsets.UTF_8).contains(Secrets.MASK);
        return revision.hashes().areKnown()
                ? masked && isFromLookUp(operation)
                : masked || !revision.credential().isEmpty();
    }

    private static boolean isFromLookUp(Operation operation) {
        return operation.status() instanceof Status.Completed done && done.evidence() == Evidence.LOOKUP;
    }

    private static void explainAbsence(ObjectNode document, Operation operation) {
        boolean answered = operation.status() instanceof Status.Completed done
                && done.evidence() != Evidence.OPERATOR
                && done.evidence() != Evidence.LOOKUP;
        if (answered && !operation.keyed()) {
            document.put("answer_note", "It has no key, so its answer was kept only until the agent had it.");
        } else if (answered
                || (operation.state() == State.FAILED && operation.sends().ofRevision() > 0)) {
            document.put("answer_note", "Its answer has expired, or could not be kept.");
        }
    }
}
