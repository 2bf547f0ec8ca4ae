package dev.semel.app;

import dev.semel.certificates.Authority;
import dev.semel.cli.options.ServiceOptions;
import dev.semel.ledger.SecretHandling;
import dev.semel.policy.Policy;
import dev.semel.policy.yaml.ConfigurationError;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a role needs from the home.
 *
 * @param authority null without a proxy
 * @param adminToken null without an API
 */
record HomeSecrets(@Nullable Authority authority, @Nullable String adminToken, SecretHandling secrecy) {
    static HomeSecrets open(LaunchPlan plan) {
        ServiceOptions options = plan.options();
        Authority authority = plan.role() == LaunchPlan.Role.CONSOLE ? null : options.home.authority();
        String adminToken = plan.role() == LaunchPlan.Role.SIDECAR ? null : options.adminToken();
        options.ledger.prepareKey(options.home);
        return new HomeSecrets(
                authority,
                adminToken,
                options.ledger.secrecy(options.home, plan.upstream().limits()));
    }

    /** Gives the policy, or throws {@link ConfigurationError} if it saves requests that could not be encrypted. */
    Policy requireKeyFor(Policy policy) {
        Optional<String> route = policy.deliveringRoute();
        if (route.isPresent() && secrecy.key() == null) {
            throw new ConfigurationError(
                    "The route \"" + route.get()
                            + "\" has deliver, which saves requests with their credentials, and so needs a"
                            + " ledger key. Start every Semel with the same --ledger-key; make one with: openssl rand -base64 32");
        }
        return policy;
    }

    @Override
    public String toString() {
        return "HomeSecrets";
    }
}
