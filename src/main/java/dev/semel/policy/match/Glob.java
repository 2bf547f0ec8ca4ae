package dev.semel.policy.match;

import dev.semel.request.PercentEncoding;
import dev.semel.request.UrlPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pattern for a host's labels or a path's segments: {@code *} within one, {@code **} for any number, {@code {name}}. */
public final class Glob {
    private static final Pattern CAPTURE = Pattern.compile("([^{}*]*)\\{([A-Za-z_]\\w*)}([^{}*]*)");

    private final String separator;
    private final List<Part> parts = new ArrayList<>();

    /** Plain text that every match ends with, which turns most others away without splitting them. */
    private final String ending;

    /** Whether it is the pattern for every path, which each request is tried against many times. */
    private final boolean everyPath;

    /** One label or segment: pieces of text with anything between them. No pieces stand for {@code **}. */
    private record Part(List<String> pieces, @Nullable String capture) {
        boolean fits(String text) {
            String first = pieces.get(0);
            if (pieces.size() == 1 || !text.startsWith(first)) {
                return pieces.size() == 1 && text.equals(first);
            }
            int at = first.length() + (capture == null ? 0 : 1);
            for (String piece : pieces.subList(1, pieces.size() - 1)) {
                at = text.indexOf(piece, at);
                if (at < 0) {
                    return false;
                }
                at += piece.length();
            }
            String last = pieces.get(pieces.size() - 1);
            return text.length() - last.length() >= at && text.endsWith(last);
        }
    }

    /** Throws {@link IllegalArgumentException} with a complaint if the pattern is malformed. */
    private Glob(String pattern, String separator) {
        this.separator = separator;
        for (String part : split(pattern)) {
            parts.add(part(part));
        }
        int wild = Math.max(pattern.lastIndexOf('*'), pattern.lastIndexOf('}'));
        everyPath = pattern.equals("/**");
        ending = pattern.substring(Math.min(pattern.length(), wild + (pattern.startsWith("**", wild - 1) ? 2 : 1)));
    }

    public static Glob host(String pattern) {
        return new Glob(pattern.equals("*") ? "**" : pattern, "\\.");
    }

    public static Glob path(String pattern) {
        String normal = UrlPath.normalise(PercentEncoding.asBytes(pattern));
        return new Glob(normal.replace("%7B", "{").replace("%7D", "}"), "/");
    }

    private static Part part(String text) {
        Matcher capture = CAPTURE.matcher(text);
        if (capture.matches()) {
            return new Part(List.of(capture.group(1), capture.group(3)), capture.group(2));
        }
        if (text.contains("{") || text.contains("}")) {
            throw new IllegalArgumentException(
                    "has a malformed capture. A segment may have one {name}, of letters, digits and _, and then no *.");
        }
        if (text.contains("**") && !text.equals("**")) {
            throw new IllegalArgumentException(
                    "has ** inside a segment. Use * there, or make ** a segment of its own.");
        }
        return new Part(text.equals("**") ? List.of() : List.of(text.split("\\*", -1)), null);
    }

    private String[] split(String text) {
        // The root path is one empty segment, as the start of every other path is.
        return text.equals("/") ? new String[] {""} : text.split(separator);
    }

    boolean fitsEverything() {
        return parts.stream()
                        .allMatch(
                                part -> part.pieces().isEmpty() || part.pieces().equals(List.of("")))
                && parts.stream().anyMatch(part -> part.pieces().isEmpty());
    }

    List<String> captureNames() {
        return parts.stream().map(Part::capture).filter(Objects::nonNull).toList();
    }

    /** The labels or segments that every match has whole. */
    public Stream<String> words() {
        return parts.stream()
                .filter(part -> part.pieces().size() == 1)
                .map(part -> part.pieces().get(0))
                .filter(word -> !word.isEmpty());
    }

    /** The longest of the {@link #words}, or an empty text. */
    String anchor() {
        return words().max(Comparator.comparingInt(String::length)).orElse("");
    }

    /** Whether a path that fits does so with every {@code **} standing for nothing. */
    boolean isFilledBy(String path) {
        return split(path).length
                == parts.stream().filter(part -> !part.pieces().isEmpty()).count();
    }

    public boolean fits(String text) {
        return (everyPath && text.startsWith("/")) || (text.endsWith(ending) && align(split(text)) != null);
    }

    /** False only if no text fits both. */
    boolean mayOverlap(Glob other) {
        int ours = parts.size();
        int theirs = other.parts.size();
        boolean wide = Stream.concat(parts.stream(), other.parts.stream())
                .anyMatch(part -> part.pieces().isEmpty());
        return (wide || ours == theirs) && mayAgree(other, 0, 0, 1) && mayAgree(other, ours - 1, theirs - 1, -1);
    }

    /** Compares the parts from one end, as far as the first {@code **}. */
    private boolean mayAgree(Glob other, int ourStart, int theirStart, int step) {
        for (int i = 0; i < Math.min(parts.size(), other.parts.size()); i++) {
            Part one = parts.get(ourStart + i * step);
            Part two = other.parts.get(theirStart + i * step);
            if (one.pieces().isEmpty() || two.pieces().isEmpty()) {
                return true;
            }
            if ((one.pieces().size() == 1 && !two.fits(one.pieces().get(0)))
                    || (two.pieces().size() == 1 && !one.fits(two.pieces().get(0)))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Glob glob && separator.equals(glob.separator) && parts.equals(glob.parts);
    }

    @Override
    public int hashCode() {
        return parts.hashCode();
    }

    /** Where a capture lies in a path that fits. */
    public record Capture(String name, int start, int end) {}

    public List<Capture> captures(String path) {
        List<Capture> captures = new ArrayList<>();
        String[] segments = split(path);
        int[] places = align(segments);
        for (int i = 0; places != null && i < parts.size(); i++) {
            Part part = parts.get(i);
            if (part.capture() != null) {
                int start = Arrays.stream(segments, 0, places[i])
                        .mapToInt(segment -> segment.length() + 1)
                        .sum();
                int end = start + segments[places[i]].length();
                captures.add(new Capture(
                        part.capture(),
                        start + part.pieces().get(0).length(),
                        end - part.pieces().get(1).length()));
            }
        }
        return captures;
    }

    /** The segment that each part takes, or null. Only the last {@code **} is ever widened, so nothing can make it slow. */
    private int @Nullable [] align(String[] segments) {
        int[] places = new int[parts.size()];
        int part = 0;
        int segment = 0;
        int lastWide = -1;
        while (segment < segments.length || part < parts.size()) {
            if (part < parts.size() && parts.get(part).pieces().isEmpty()) {
                lastWide = part;
                places[part++] = segment;
            } else if (part < parts.size()
                    && segment < segments.length
                    && parts.get(part).fits(segments[segment])) {
                places[part++] = segment++;
            } else if (lastWide >= 0 && places[lastWide] < segments.length) {
                segment = ++places[lastWide];
                part = lastWide + 1;
            } else {
                return null;
            }
        }
        return places;
    }
}
