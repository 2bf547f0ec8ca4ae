package dev.semel.policy.route;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.http.Request;
import dev.semel.http.Response;
import dev.semel.http.Text;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.Reading;
import dev.semel.policy.expression.Expression;
import dev.semel.policy.expression.Selector;
import dev.semel.policy.protocol.ResponseBodies;
import dev.semel.request.Credentials;
import dev.semel.request.InvalidRequest;
import dev.semel.request.JsonPointers;
import dev.semel.request.PercentEncoding;
import dev.semel.request.secrets.RecordedAnswer;
import dev.semel.request.secrets.Secrets;
import dev.semel.request.secrets.SentCredentials;
import java.util.ArrayList;
import java.util.List;

/** Makes a route's precondition for one write, and reads its answer. */
record RoutePrecondition(RoutedWrite write, PreconditionSettings settings) implements Precondition {
    private static final int LONGEST_URL = 500;

    @Override
    public long timeout() {
        return ReadSettings.TIMEOUT;
    }

    @Override
    public Request call(OperationId id) throws UnusableRequest {
        try {
            return settings.request()
                    .call(
                            write.freshView().get().document(),
                            id,
                            write.proposal().subject(),
                            write.credentials());
        } catch (InvalidRequest e) {
            throw new UnusableRequest(e.detail());
        }
    }

    @Override
    public Reading read(OperationId id, Response answer, long now) throws UnusableRequest {
        int status = answer.status();
        boolean missing = status == 404 || status == 410;
        if (status / 100 != 2 && !missing) {
            throw new UnusableRequest(whyUnreadable(status));
        }
        try {
            RequestView view = write.freshView().get();
            byte[] body = ResponseBodies.plainBody(answer, view.limits());
            if (body == null) {
                throw new UnusableRequest("HTTP " + status + " in an unreadable encoding");
            }
            ObjectNode document = ResponseBodies.document(answer, body, view.limits());
            // A test such as != "cancelled" would be true of an error's body.
            boolean holds = missing ? settings.holdsIfMissing() : holds(document, view.bindings(id));
            List<String> secrets = new ArrayList<>(settings.request().ownCredentials());
            secrets.addAll(SentCredentials.of(settings.request().headers(), Credentials.NONE));
            secrets.addAll(SentCredentials.of(write.call().headers(), write.credentials()));
            RecordedAnswer masking = new RecordedAnswer(view.document(), view.masked(), secrets);
            return new Reading(
                    now, holds, line(view, id), status, RecordedAnswer.bytes(shown(document, masking, view, id)));
        } catch (InvalidRequest e) {
            throw new UnusableRequest(e.detail());
        }
    }

    @Override
    public boolean blamesCredential(int status) {
        return status == 401 && settings.request().ownCredentials().isEmpty();
    }

    private static String whyUnreadable(int status) {
        if (status == 401 || status == 403) {
            return LookUpReasons.ofStatus(status);
        }
        return "HTTP " + status + (status / 100 == 3 ? ": a precondition follows no redirect" : "");
    }

    private boolean holds(JsonNode document, Expression.Bindings bindings) {
        JsonNode verdict = settings.holds().value(document, bindings);
        if (!verdict.isBoolean()) {
            throw settings.holds().fault("must give true or false");
        }
        return verdict.booleanValue();
    }

    private String line(RequestView view, OperationId id) {
        String url = String.valueOf(view.shown(settings.request().url(), id));
        String masked = Secrets.maskText(PercentEncoding.decode(url));
        return Text.shortened(settings.request().method() + " " + masked, LONGEST_URL);
    }

    /** The verdict does not depend on this, so a fault here is only shown. */
    private JsonNode shown(ObjectNode document, RecordedAnswer masking, RequestView view, OperationId id) {
        ObjectNode masked = document.objectNode();
        masked.set("status", document.get("status"));
        masked.set("body", masking.mask(document.get("body")));
        try {
            for (Selector hidden : List.of(write.route().redact, write.route().credentials)) {
                if (hidden.mayReachBody() && !masked.get("body").isContainerNode()) {
                    masked.put("body", Secrets.MASK);
                }
                hidden.select(document).keySet().stream()
                        .filter(place -> place.matchesProperty("body"))
                        .forEach(place -> JsonPointers.set(masked, place, masked.textNode(Secrets.MASK)));
            }
            Expression show = settings.show();
            return show == null ? masked.get("body") : show.value(masked, new Expression.Bindings(view::masked, id));
        } catch (InvalidRequest e) {
            return masked.textNode(e.detail());
        }
    }
}
