package dev.semel.policy.match;

import dev.semel.operation.parts.Subject.Toggle;
import dev.semel.request.Hash;
import dev.semel.request.ParsedRequest;
import dev.semel.runtime.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Knows a call that another can undo by the verb in its name, as {@code toggles.txt} lists them. */
public final class Toggles {
    private static final Map<String, Verb> VERBS = new HashMap<>();

    /** The first field of a mutation, after any alias. */
    private static final Pattern MUTATION =
            Pattern.compile("\\s*+mutation\\b[^{]*+\\{\\s*+(?:\\w++\\s*+:\\s*+)?(\\w++)");

    /** {@code kind} is the first verb of its line. */
    private record Verb(String kind, boolean on) {}

    static {
        for (String line : Resources.lines("toggles.txt")) {
            List<String> words = List.of(line.split(" ", -1));
            int slash = words.indexOf("/");
            for (int i = 0; i < words.size(); i++) {
                VERBS.put(words.get(i), new Verb(words.get(0), i < slash));
            }
        }
    }

    private Toggles() {}

    /**
     * Null unless the call has such a verb. Its arguments do not count, because opposite calls seldom have the same ones.
     * The hash is a stored format.
     *
     * @param tool the tool's name, if the request is an MCP tool call
     */
    public static @Nullable Toggle of(ParsedRequest request, @Nullable String tool, String event) {
        String named = tool != null ? tool : procedure(request);
        String path = named != null ? request.path() : request.path().replaceFirst("/$", "");
        String name = named != null ? named : PathAction.of(path).name();
        List<String> words = new ArrayList<>(ActionNames.words(name));
        for (int i = 0; i < words.size(); i++) {
            Verb verb = VERBS.get(words.get(i));
            if (verb != null) {
                words.set(i, verb.kind());
                int inPath = named == null ? path.lastIndexOf(name) : -1;
                Hash hash = new Hash().add('t').add(event).add(request.call().destination());
                words.forEach(hash.add(inPath < 0 ? path : path.substring(0, inPath))::add);
                return new Toggle(hash.finish(), verb.on());
            }
        }
        return null;
    }

    /** What the call is named by, unless that is its path. */
    private static @Nullable String procedure(ParsedRequest request) {
        PartialRequest partial = new PartialRequest(request);
        List<GraphQlRequest> messages = GraphQlRequest.messages(partial);
        if (!messages.isEmpty()) {
            Matcher mutation = MUTATION.matcher(messages.get(0).text());
            return mutation.lookingAt() ? mutation.group(1) : messages.get(0).operation();
        }
        List<String> procedures = ReadDetector.procedures(partial, request, Catalogue.vendors(partial));
        return procedures.isEmpty() ? null : procedures.get(0);
    }
}
