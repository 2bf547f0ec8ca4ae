package dev.semel.console;

import io.vertx.core.MultiMap;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A call's parameters. An empty value is the same as none. */
record QueryString(MultiMap parameters) {
    QueryString allowOnly(List<String> names) {
        for (String name : parameters.names()) {
            if (!names.contains(name)) {
                throw ApiError.badRequest("There is no parameter " + name + ". Use " + String.join(", ", names) + ".");
            }
        }
        return this;
    }

    QueryString with(String name, String value) {
        return new QueryString(
                MultiMap.caseInsensitiveMultiMap().addAll(parameters).add(name, value));
    }

    Stream<String> values(String name) {
        return parameters.getAll(name).stream().filter(value -> !value.isBlank());
    }

    @Nullable
    String single(String name) {
        List<String> values = values(name).toList();
        if (values.size() > 1) {
            throw ApiError.badRequest(name + " may be given only once.");
        }
        return values.isEmpty() ? null : values.get(0);
    }

    /** Of a parameter that may be repeated, and may have commas. */
    <E extends Enum<E>> Set<E> codes(String name, E[] choices) {
        return values(name)
                .flatMap(list -> Arrays.stream(list.split(",")))
                .map(code -> ApiCodes.parse(choices, name, code))
                .collect(Collectors.toSet());
    }
}
