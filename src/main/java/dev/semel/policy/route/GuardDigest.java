package dev.semel.policy.route;

import dev.semel.policy.yaml.Setting;
import dev.semel.policy.yaml.SettingLayers;
import dev.semel.policy.yaml.Written;
import dev.semel.request.Hash;
import java.util.List;

/** The hash of a route's settings that bear on approvals, preconditions and denials, by which a reload knows a route to be unchanged. */
final class GuardDigest {
    /** These neither choose a route's requests, nor have Semel send something that the agent did not write. */
    private static final List<String> HARMLESS_TO_OTHER_ROUTES = List.of("""
            key require-key client-key scope account ignore credentials redact summary source-revision result-id
            timeout wait missed-window repeat-window keep-answer keep-record keep-key outcomes retry deliver
            errors""".split("\\s+"));

    /** Any other may change what an approver sees, what an approval covers, or how often it is used. */
    private static final List<String> HARMLESS_TO_APPROVAL = List.of("timeout", "wait", "result-id");

    private static final List<String> ADDING_UP = List.of("when", "ignore", "credentials", "redact", "outcomes");

    private GuardDigest() {}

    static String of(Route route, SettingLayers layers) {
        boolean approved = route.approval != null;
        Hash hash = new Hash().add(approved ? route.name : "");
        for (String name : Route.SETTINGS) {
            if (!(approved ? HARMLESS_TO_APPROVAL : HARMLESS_TO_OTHER_ROUTES).contains(name)) {
                List<Setting> values = ADDING_UP.contains(name)
                        ? layers.all(name)
                        : layers.one(name).stream().toList();
                hash.add(values.size());
                values.forEach(value -> hash.add(Written.of(value).hash()));
            }
        }
        return hash.finish();
    }
}
