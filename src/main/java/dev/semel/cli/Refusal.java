package dev.semel.cli;

/** A command cannot go on. Semel prints the message, which is one plain sentence, and exits with 2. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    Refusal(String sentence) {
        super(sentence, null, false, false);
    }
}
