package dev.atoll.store;

import java.sql.SQLException;
import java.util.List;

/** What one site keeps of the catalog. Each call is atomic and durable, or fails with an unknown outcome. */
interface Ledger {
    /**
     * A site's part in the agreement.
     *
     * @param version the newest that it knows to be agreed
     * @param promised the highest ballot that it has answered for the version after that; 0 if none
     * @param accepted the ballot of the proposal that it holds for that version; 0 if none
     */
    record State(long version, long promised, long accepted) {}

    /** The agreed documents after some version, ascending. The first may be a later, complete one. */
    record News(long version, List<Document> documents) {}

    /** The ledger while it is locked. */
    interface Page {
        State state();

        void setState(State state) throws SQLException;

        Document document(long version) throws SQLException;

        /** Replaces any document of that version. */
        void put(Document document) throws SQLException;

        void discardBefore(long version) throws SQLException;
    }

    /** Work on a locked ledger. */
    interface Work<T> {
        T run(Page page) throws SQLException;
    }

    News since(long version) throws SQLException;

    <T> T locked(Work<T> work) throws SQLException;
}
