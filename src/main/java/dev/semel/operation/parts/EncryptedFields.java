package dev.semel.operation.parts;

import java.util.Map;

/**
 * The parts of a record that this process has no key for. They go back into the ledger as they came.
 *
 * @param keyId names the key that would open them
 * @param essential false if they are only there to be shown, as the summary is
 * @param parts the stored bytes, by the ledger's own tags
 */
public record EncryptedFields(String keyId, boolean essential, Map<Integer, byte[]> parts) {
    /** What is wrong, and its remedy. */
    public String sentence() {
        return explain(keyId);
    }

    public static String explain(String keyId) {
        return "A record is encrypted under the ledger key with the id " + keyId
                + ", which this Semel does not have; an operator must give it that key, as --ledger-key or in"
                + " --ledger-old-keys.";
    }
}
