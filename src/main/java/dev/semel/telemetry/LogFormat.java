package dev.semel.telemetry;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/**
 * How a line is spelt: {@code TIME EVENT name=value}, or one JSON object. Values are escaped alike in both, so that no
 * text can end a line, forge a field or steer a terminal.
 */
public enum LogFormat {
    TEXT,
    JSON;

    private static final int LONGEST_VALUE = 4000;

    /** What stands before the time. */
    String opening() {
        return this == JSON ? "{\"time\":\"" : "";
    }

    void event(StringBuilder line, String event) {
        if (this == JSON) {
            line.append("\",\"event\":\"").append(event).append('"');
        } else {
            line.append(' ').append(event);
        }
    }

    void field(StringBuilder line, String name, String value) {
        name(line, name);
        if (this == TEXT && isWord(value)) {
            line.append(value);
        } else {
            escape(line.append('"'), value, true).append('"');
        }
    }

    void field(StringBuilder line, String name, long value) {
        name(line, name).append(value);
    }

    void message(StringBuilder line, String sentence) {
        if (this == JSON) {
            field(line, "message", sentence);
        } else {
            escape(line.append(' '), sentence, false);
        }
    }

    String ending() {
        return this == JSON ? "}\n" : "\n";
    }

    /** A sentence as one harmless line. */
    public static String plain(String sentence) {
        return escape(new StringBuilder(), sentence, false).toString();
    }

    private StringBuilder name(StringBuilder line, String name) {
        return this == JSON
                ? line.append(",\"").append(name).append("\":")
                : line.append(' ').append(name).append('=');
    }

    private static boolean isWord(String value) {
        for (byte c : value.getBytes(StandardCharsets.UTF_8)) {
            if (c <= ' ' || c > '~' || c == '"' || c == '\\' || c == '=') {
                return false;
            }
        }
        return !value.isEmpty() && value.length() <= LONGEST_VALUE;
    }

    private static StringBuilder escape(StringBuilder line, String value, boolean quoted) {
        for (int i = 0; i < Math.min(value.length(), LONGEST_VALUE); i++) {
            char c = value.charAt(i);
            if (quoted && (c == '"' || c == '\\')) {
                line.append('\\').append(c);
            } else if ((c >= ' ' && c <= '~') || Character.isLetterOrDigit(c)) {
                line.append(c);
            } else if (c == '\n') {
                line.append("\\n");
            } else {
                line.append("\\u").append(HexFormat.of().toHexDigits(c));
            }
        }
        return value.length() > LONGEST_VALUE ? line.append("...") : line;
    }
}
