package dev.semel.ledger.format;

import dev.semel.ledger.LedgerUnavailable;
import dev.semel.ledger.Pauses;

/** The stored form of the pauses: the version in eight bytes, those in force, and the journal. No bytes mean none. */
public final class PauseFormat {
    public static final int VERSION_LENGTH = 8;

    private PauseFormat() {}

    public static byte[] encode(Pauses pauses) {
        FieldWriter out = new FieldWriter().fixed(pauses.version(), VERSION_LENGTH);
        return out.list(pauses.inForce(), change -> write(out, change))
                .list(pauses.journal(), change -> write(out, change))
                .done();
    }

    private static void write(FieldWriter out, Pauses.Change change) {
        out.text(change.route()).flag(change.pauses()).text(change.operator());
        out.text(change.note()).number(change.at());
    }

    /** Throws {@link LedgerUnavailable} for damaged bytes, which must never pass for no pause. */
    public static Pauses decode(byte[] stored) {
        if (stored.length == 0) {
            return Pauses.NONE;
        }
        try {
            FieldReader in = new FieldReader(stored, 0);
            Pauses pauses = new Pauses(in.fixed(VERSION_LENGTH), in.list(() -> read(in)), in.list(() -> read(in)));
            in.end();
            return pauses;
        } catch (IllegalArgumentException damage) {
            throw new LedgerUnavailable("The ledger's list of pauses is damaged, and must be deleted.", false);
        }
    }

    private static Pauses.Change read(FieldReader in) {
        return new Pauses.Change(in.optionalText(), in.flag(), in.text(), in.text(), in.number());
    }
}
