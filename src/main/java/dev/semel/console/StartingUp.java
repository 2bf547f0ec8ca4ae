package dev.semel.console;

import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The admin port opens before the ledger does. Until the API is there, a 404 would say that an operation does not exist. */
@Singleton
public final class StartingUp {
    private volatile @Nullable Route refusal;

    void begin(@Observes Router router) {
        ApiError error = new ApiError(503, "starting", "Semel is still starting, and has done nothing. Try again.");
        refusal = router.route()
                .last()
                .handler(http -> Api.reply(http.response().putHeader("Retry-After", "1"), 503, error.document()));
    }

    public void end() {
        Objects.requireNonNull(refusal).remove();
    }
}
