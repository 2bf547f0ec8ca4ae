package dev.semel.console;

import dev.semel.ledger.Ledger;
import dev.semel.policy.Operator;
import dev.semel.reconcile.Reconciler;
import dev.semel.telemetry.Telemetry;
import io.vertx.core.Context;
import io.vertx.ext.web.Router;
import java.util.List;

/** Puts the operator API and the web console on the admin port. */
public final class Console {
    private Console() {}

    /**
     * Adds the routes. Call it from any thread.
     *
     * @param loop the context on which the ledger, the reconciler and the telemetry may be called
     * @param adminToken the built-in operator's token
     */
    public static void mount(
            Router router,
            Context loop,
            Ledger ledger,
            ObservationList observations,
            List<Operator> operators,
            Reconciler reconciler,
            PauseEndpoints pauses,
            Telemetry telemetry,
            TraceViewer traces,
            String adminToken) {
        Api api = new Api(router, loop, new SignIn(adminToken, operators, ledger), telemetry);
        pauses.addTo(api);
        Endpoints.addTo(
                api, ledger, observations, new Decisions(loop.owner(), ledger, reconciler::check, telemetry), traces);
        Pages.mount(router);
    }
}
