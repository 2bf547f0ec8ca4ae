package dev.semel.upstream;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * The header names, methods and phrases that were read last. Most come again in the next message, and a shared one is
 * copied and hashed only once. Threads may race for a place, because each word is immutable and is compared before use.
 */
final class Words {
    private static final int LONGEST = 40;
    private static final Word[] SEEN = new Word[251];

    private record Word(byte[] bytes, String text) {}

    private Words() {}

    /** The text of a range that is not empty. */
    static String of(byte[] line, int from, int to) {
        int place = Math.floorMod((to - from) << 16 | line[from] << 8 | line[to - 1], SEEN.length);
        Word word = SEEN[place];
        if (word == null || !Arrays.equals(word.bytes(), 0, word.bytes().length, line, from, to)) {
            byte[] bytes = Arrays.copyOfRange(line, from, to);
            word = new Word(bytes, new String(bytes, StandardCharsets.ISO_8859_1));
            if (bytes.length <= LONGEST) {
                SEEN[place] = word;
            }
        }
        return word.text();
    }
}
