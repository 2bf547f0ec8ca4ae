package dev.semel.ledger.format;

import dev.semel.ledger.LedgerKey;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.EncryptedFields;
import dev.semel.operation.parts.OperationId;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts a record's private fields, each by itself and under a tag of its own. This is a stored format:
 *
 * <pre>
 * key id (4 bytes) | nonce (12) | AES-256-GCM of the value, with the field's tag as associated data
 * </pre>
 */
public final class Encryption {
    private static final int ID_LENGTH = 4;
    private static final int NONCE_LENGTH = 12;
    private static final int HEAD_LENGTH = ID_LENGTH + NONCE_LENGTH;
    private static final int CHECK_LENGTH = 16;
    private static final Map<RecordField, RecordField> ENCRYPTED = new EnumMap<>(Map.ofEntries(
            Map.entry(RecordField.MEMO, RecordField.ENCRYPTED_MEMO),
            Map.entry(RecordField.NOTES, RecordField.ENCRYPTED_NOTES),
            Map.entry(RecordField.PARAMETERS, RecordField.ENCRYPTED_PARAMETERS),
            Map.entry(RecordField.OLDER_PARAMETERS, RecordField.ENCRYPTED_OLDER_PARAMETERS),
            Map.entry(RecordField.PREVIOUS_PARAMETERS, RecordField.ENCRYPTED_PREVIOUS_PARAMETERS),
            Map.entry(RecordField.SAVED_REQUEST, RecordField.ENCRYPTED_SAVED_REQUEST),
            Map.entry(RecordField.READING, RecordField.ENCRYPTED_READING),
            Map.entry(RecordField.ANSWER, RecordField.ENCRYPTED_ANSWER)));

    private final @Nullable LedgerKey current;
    private final Map<String, LedgerKey> byId = new HashMap<>();
    private final SecureRandom random = new SecureRandom();

    /** Finding a cipher takes longer than encrypting a field. */
    private final ThreadLocal<Cipher> ciphers = ThreadLocal.withInitial(Encryption::newCipher);

    public Encryption(@Nullable LedgerKey current, List<LedgerKey> old) {
        this.current = current;
        old.forEach(key -> byId.put(key.id(), key));
        if (current != null) {
            byId.put(current.id(), current);
        }
    }

    /** Encrypts a field if it is there. If not, its key may be missing, and is then put back as it came. */
    void seal(TaggedFields fields, RecordField field, Operation operation) {
        RecordField encrypted = ENCRYPTED.getOrDefault(field, field);
        EncryptedFields unreadable = operation.locked();
        if (unreadable != null && fields.bytes(field) == null) {
            fields.putBytes(encrypted, unreadable.parts().get(encrypted.tag()));
        } else {
            seal(fields, field, operation.id());
        }
    }

    void seal(TaggedFields fields, RecordField field, OperationId id) {
        RecordField encrypted = ENCRYPTED.getOrDefault(field, field);
        byte[] plain = fields.bytes(field);
        if (plain != null && current != null) {
            fields.remove(field);
            fields.putBytes(encrypted, encrypt(current, id, encrypted, plain));
        }
    }

    /** Decrypts what it has a key for, and gives the rest. Throws {@link IllegalArgumentException} for altered bytes. */
    @Nullable
    EncryptedFields open(TaggedFields fields, OperationId id) {
        Map<Integer, byte[]> parts = new HashMap<>();
        String missing = "";
        for (Map.Entry<RecordField, RecordField> field : ENCRYPTED.entrySet()) {
            byte[] sealed = fields.bytes(field.getValue());
            if (sealed == null) {
                continue;
            }
            if (sealed.length < HEAD_LENGTH + CHECK_LENGTH) {
                throw new IllegalArgumentException("an encrypted field is cut short");
            }
            String keyId = HexFormat.of().formatHex(sealed, 0, ID_LENGTH);
            LedgerKey key = byId.get(keyId);
            if (key == null) {
                missing = keyId;
                parts.put(field.getValue().tag(), sealed);
            } else {
                fields.putBytes(field.getKey(), decrypt(key, id, field.getValue(), sealed));
            }
        }
        boolean essential = parts.size() > (parts.containsKey(RecordField.ENCRYPTED_NOTES.tag()) ? 1 : 0);
        return parts.isEmpty() ? null : new EncryptedFields(missing, essential, Map.copyOf(parts));
    }

    private byte[] encrypt(LedgerKey key, OperationId id, RecordField field, byte[] plain) {
        try {
            byte[] nonce = new byte[NONCE_LENGTH];
            random.nextBytes(nonce);
            byte[] sealed = ByteBuffer.allocate(HEAD_LENGTH + plain.length + CHECK_LENGTH)
                    .put(HexFormat.of().parseHex(key.id()))
                    .put(nonce)
                    .array();
            cipher(Cipher.ENCRYPT_MODE, key, id, field, sealed).doFinal(plain, 0, plain.length, sealed, HEAD_LENGTH);
            return sealed;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private byte[] decrypt(LedgerKey key, OperationId id, RecordField field, byte[] sealed) {
        try {
            return cipher(Cipher.DECRYPT_MODE, key, id, field, sealed)
                    .doFinal(sealed, HEAD_LENGTH, sealed.length - HEAD_LENGTH);
        } catch (AEADBadTagException e) {
            throw new IllegalArgumentException("an encrypted field was altered", e);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private Cipher cipher(int mode, LedgerKey key, OperationId id, RecordField field, byte[] sealed)
            throws GeneralSecurityException {
        Cipher cipher = ciphers.get();
        cipher.init(
                mode,
                key.forRecord(id.toString()),
                new GCMParameterSpec(Byte.SIZE * CHECK_LENGTH, sealed, ID_LENGTH, NONCE_LENGTH));
        cipher.updateAAD(new byte[] {(byte) field.tag()});
        return cipher;
    }

    private static Cipher newCipher() {
        try {
            return Cipher.getInstance("AES/GCM/NoPadding");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
