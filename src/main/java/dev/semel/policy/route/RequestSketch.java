package dev.semel.policy.route;

import dev.semel.http.Limits;
import dev.semel.http.Request;
import dev.semel.http.Text;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.Subject;
import dev.semel.policy.match.RoutePattern;
import dev.semel.request.InvalidRequest;
import dev.semel.request.UrlPath;
import dev.semel.request.secrets.RecordedParameters;
import dev.semel.request.secrets.Secrets;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a record may show of a request that names no operation. Whatever cannot be read, and so masked, is left out. */
public record RequestSketch(Subject subject, Revision revision, RecordSettings terms) {

    /** Without {@code whole}, the request's body is missing. {@code note} is stored as a summary is. */
    public static RequestSketch of(
            Route route,
            @Nullable RoutePattern match,
            Request call,
            boolean whole,
            Limits limits,
            @Nullable String note) {
        String normal = UrlPath.normalise(call.target());
        Supplier<RequestView> view = RequestView.reader(route, match, call, normal, limits);
        Supplier<RequestView> head = RequestView.reader(route, match, call.withBody(new byte[0]), normal, limits);
        String path = ifReadable(() -> view.get().shownPath())
                .or(() -> ifReadable(() -> head.get().shownPath()))
                .orElse(Secrets.MASK);
        byte[] parameters = ifReadable(() -> whole ? view.get().parameters(path, RecordedParameters.USUAL_LIMIT) : null)
                .orElse(null);
        Subject.InEvent event = ifReadable(() -> view.get().event())
                .map(name -> new Subject.InEvent(
                        name, false, "", "", "", "", Subject.Change.ACTS, List.of(), null, List.of(), List.of()))
                .orElse(null);
        String summary = note == null ? null : Text.shortened(note, RoutedWrite.LONGEST_NOTE);
        return new RequestSketch(
                new Subject(route.name, call.tls(), call.destination(), null, null, event),
                new Revision("", "", "", call.method(), path, summary, null, parameters, RequestHashes.NONE),
                route.recordSettings);
    }

    private static <T> Optional<T> ifReadable(Supplier<@Nullable T> part) {
        try {
            return Optional.ofNullable(part.get());
        } catch (InvalidRequest unreadable) {
            return Optional.empty();
        }
    }
}
