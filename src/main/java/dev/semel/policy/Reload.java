package dev.semel.policy;

import dev.semel.policy.yaml.ConfigurationError;
import dev.semel.policy.yaml.Setting;
import dev.semel.policy.yaml.Truncation;
import dev.semel.policy.yaml.Written;
import dev.semel.policy.yaml.YamlFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** What becomes of a changed file. An agent may have written it, and an editor may be halfway through it. */
public sealed interface Reload {
    record Taken(Policy policy) implements Reload {}

    /** The sentence is for the log. It names the cause and the remedy, and holds no secret. */
    record Refused(Cause cause, String sentence) implements Reload {}

    enum Cause {
        WRONG("is wrong, missing or incomplete"),
        NEEDS_RESTART("has a change that needs a restart"),
        PAUSED("has a change that waits for the end of a pause");

        /** Continues "the file ...". It says nothing of the file's text, so that agents may see it. */
        public final String phrase;

        Cause(String phrase) {
            this.phrase = phrase;
        }
    }

    /** It may take seconds, so keep it off the event loop. */
    static Reload judge(
            Policy inForce, String name, String text, Function<String, Policy> parser, Predicate<String> paused) {
        try {
            Setting old = new YamlFile(name, Map.of()).read(inForce.text());
            Setting file = new YamlFile(name, Map.of()).read(text);
            if (file.isEmpty() && !old.isEmpty()) {
                return new Refused(Cause.WRONG, name + " is empty. To have no routes, write routes: [] in it.");
            }
            if (Truncation.isLikely(inForce.text(), old, text, file)) {
                return new Refused(
                        Cause.WRONG,
                        name + " may be half written, because it does not end as it did."
                                + " If it is whole, give it a last line of three dots (...).");
            }
            // No variable is read before this, because even an error could show its value.
            Optional<String> change = outsideRoutes(members(old), members(file));
            if (change.isPresent()) {
                return needsRestart(name, change.get());
            }
            Policy next = parser.apply(text);
            Loosening loosening = new Loosening(inForce.configuration, next.configuration);
            return loosening
                    .find()
                    .map(how -> needsRestart(name, how))
                    .or(() -> loosening
                            .findWayRoundPause(
                                    route -> paused.test(route.name) && inForce.protects(route),
                                    route -> paused.test(route.name) && next.protects(route))
                            .map(how -> new Refused(
                                    Cause.PAUSED, name + " is taken only after the pause, because " + how + ".")))
                    .orElseGet(() -> new Taken(next));
        } catch (ConfigurationError wrong) {
            return new Refused(Cause.WRONG, String.valueOf(wrong.getMessage()));
        }
    }

    private static Map<String, Setting> members(Setting file) {
        return file.isEmpty() ? Map.of() : file.members();
    }

    /** Compares what is written, so that sidecars, which lack the console's secrets, judge as it does. */
    private static Optional<String> outsideRoutes(Map<String, Setting> old, Map<String, Setting> now) {
        for (String section : List.of("operators", "notify")) {
            if (!Written.of(old.get(section)).equals(Written.of(now.get(section)))) {
                return Optional.of("it changes " + section);
            }
        }
        return new VariableUses(now).firstNewSince(new VariableUses(old));
    }

    private static Reload needsRestart(String name, String because) {
        return new Refused(
                Cause.NEEDS_RESTART,
                name + " needs a restart, because " + because + ". Check who made that change before you restart.");
    }
}
