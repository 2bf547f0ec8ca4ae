package dev.semel.ledger.format;

import dev.semel.http.Destination;
import dev.semel.http.LaunchEvent;
import dev.semel.http.Request;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.Obstacle;
import dev.semel.operation.parts.SavedRequest;
import org.jspecify.annotations.Nullable;

/** How a {@link SavedRequest} is stored: the request itself encrypted, and how it stands in clear. */
final class SavedRequestLayout {
    private SavedRequestLayout() {}

    static void write(TaggedFields record, Operation operation, Encryption encryption) {
        SavedRequest saved = operation.saved();
        record.putOptional(RecordField.DELIVERY, saved, SavedRequestLayout::writeStanding);
        // A process that lacks the key hands the bytes on as they came, unless it has erased them.
        if (saved != null && saved.isKept()) {
            record.putOptional(RecordField.SAVED_REQUEST, saved.request(), SavedRequestLayout::writeRequest);
            encryption.seal(record, RecordField.SAVED_REQUEST, operation);
            record.remove(RecordField.SAVED_REQUEST);
        }
    }

    static @Nullable SavedRequest read(TaggedFields record) {
        return record.optional(
                RecordField.DELIVERY,
                in -> new SavedRequest(
                        record.optional(RecordField.SAVED_REQUEST, SavedRequestLayout::readRequest),
                        new SavedRequest.Bounds(in.number(), in.number(), in.flag(), in.integer(), in.number()),
                        in.integer(),
                        in.number(),
                        in.flag() ? Obstacle.valueOf(in.text()) : null));
    }

    private static void writeStanding(FieldWriter out, SavedRequest saved) {
        SavedRequest.Bounds bounds = saved.bounds();
        out.number(bounds.savedAt()).number(bounds.expiresAt()).flag(bounds.endsWithToken());
        out.number(bounds.mostTries()).number(bounds.generation());
        Obstacle obstacle = saved.obstacle();
        out.number(saved.tries()).number(saved.notBefore()).flag(obstacle != null);
        if (obstacle != null) {
            out.text(obstacle.name());
        }
    }

    private static void writeRequest(FieldWriter out, Request request) {
        out.text(request.method()).flag(request.tls());
        out.text(request.destination().host())
                .number(request.destination().port())
                .text(request.target());
        Layouts.writeHeaders(out, request.headers());
        out.blob(request.body());
        LaunchEvent launch = request.launch();
        out.flag(launch != null);
        if (launch != null) {
            out.text(launch.name()).text(launch.run());
        }
    }

    private static Request readRequest(FieldReader in) {
        return new Request(
                in.text(),
                in.flag(),
                new Destination(in.text(), in.integer()),
                in.text(),
                Layouts.readHeaders(in),
                in.blob(),
                in.flag() ? new LaunchEvent(in.text(), in.text()) : null);
    }
}
