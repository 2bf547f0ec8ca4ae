package dev.semel.policy.route;

import dev.semel.http.Request;
import dev.semel.operation.parts.Obstacle;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.SavedRequest;
import dev.semel.policy.yaml.Section;
import dev.semel.policy.yaml.Setting;
import dev.semel.request.Credentials;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * A route's {@code deliver}.
 *
 * @param tries how often Semel tries one saved request
 * @param maxAge for how many milliseconds it keeps one
 */
public record DeliverySettings(int tries, long maxAge) {
    /** A saved request travels with every change of its record. */
    public static final int LARGEST_REQUEST = 256 << 10;

    private static final DeliverySettings USUAL = new DeliverySettings(30, TimeUnit.DAYS.toMillis(3));

    static Optional<DeliverySettings> read(Setting setting) {
        if (!setting.isMapping()) {
            return setting.flag() ? Optional.of(USUAL) : Optional.empty();
        }
        Section section = setting.section(List.of("tries", "max-age"));
        return Optional.of(new DeliverySettings(
                section.optional("tries").map(value -> value.count(1_000)).orElse(USUAL.tries),
                section.optional("max-age").map(Setting::positiveDuration).orElse(USUAL.maxAge)));
    }

    /** A request is saved in its record, and cannot outlast that. */
    DeliverySettings within(RecordSettings terms) {
        return new DeliverySettings(tries, Math.min(maxAge, Math.max(terms.keepKey(), terms.keepAnswer())));
    }

    /** What is kept of a request that arrives now. If Semel could never send it, that is only the reason. */
    public SavedRequest save(Request call, long now, long generation) {
        long tokenExpiry = Credentials.expiryOfToken(call.headers());
        SavedRequest.Bounds bounds = new SavedRequest.Bounds(
                now, Math.min(tokenExpiry, now + maxAge), tokenExpiry < now + maxAge, tries, generation);
        SavedRequest saved = new SavedRequest(call, bounds, 0, 0, null);
        // The proxy puts this header in place of an NTLM or Kerberos login, which ends with the agent's connection.
        boolean fit = call.size() <= LARGEST_REQUEST && call.headers().first("Proxy-Authorization") == null;
        return saved.facing(fit ? saved.endAt(now, generation) : Obstacle.NOT_SAVED, 0);
    }
}
