package dev.semel.cli;

import dev.semel.certificates.Authority;
import org.jspecify.annotations.Nullable;

/**
 * What a role needs from the home.
 *
 * @param authority null without a proxy
 * @param adminToken null without an API
 */
record HomeSecrets(@Nullable Authority authority, @Nullable String adminToken) {
    static HomeSecrets open(Plan plan) {
        return new HomeSecrets(
                plan.role() == Plan.Role.CONSOLE ? null : plan.options().home.authority(),
                plan.role() == Plan.Role.SIDECAR ? null : plan.options().adminToken());
    }

    @Override
    public String toString() {
        return "HomeSecrets";
    }
}
