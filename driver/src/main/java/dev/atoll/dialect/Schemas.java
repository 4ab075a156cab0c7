package dev.atoll.dialect;

import dev.atoll.catalog.Column;
import dev.atoll.catalog.ColumnType;
import dev.atoll.catalog.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Creates, renames and drops what Atoll keeps at a site. Every name has its schema. */
public interface Schemas {
    /** Statements to run, which may throw. */
    interface Work {
        void run() throws SQLException;
    }

    Dialect dialect();

    SchemaReader reader();

    /** The quoted, qualified name. */
    default String sql(TableName name) {
        return dialect().quote(name.schema()) + "." + dialect().quote(name.name());
    }

    /** Whether DDL commits and rolls back with the transaction that ran it. */
    boolean isTransactional();

    /** Whether statements through an alias cost and mean exactly what they would on its table. */
    boolean hasFreeAliases();

    /** Whether a view goes on reading a table that is renamed. */
    default boolean viewsFollowRenames() {
        return false;
    }

    /** Whether the DBMS took this name of a constraint for one of its own making, and renames it with its table. */
    default boolean isRenamedWithTable(String constraint, String table) {
        return false;
    }

    /** Whether the update count of {@code CREATE TABLE ... AS} is the number of its rows. */
    default boolean countsCreatedRows() {
        return true;
    }

    /** Whether names of tables should carry their schema; not where that is the database, which the URL names. */
    default boolean qualifiesNames() {
        return true;
    }

    /** A string literal that means the same under every setting of the session. */
    default String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** What follows the columns in {@code CREATE TABLE}. */
    default String tableOptions() {
        return "";
    }

    /** What goes before {@code VALUES} so that an identity column takes the value given. */
    default String overridingIdentity() {
        return "OVERRIDING SYSTEM VALUE";
    }

    /** Whether a default draws on a sequence, which only {@code home} has. */
    boolean readsSequence(String expression);

    /** Whether an index can hold all of any value of the type. */
    default boolean indexesWhole(ColumnType type) {
        return true;
    }

    /** An item of an index that holds as much of the column as fits. */
    default String indexItem(String quotedColumn, ColumnType type) {
        return quotedColumn;
    }

    /** The fetch size at which a result streams, inside a transaction. */
    default int streamingFetchSize() {
        return 1000;
    }

    /** Readies a connection of its own for DDL: it waits for a lock only briefly, so that others do not queue up. */
    void prepare(Connection site) throws SQLException;

    /** Whether a statement gave up on a lock and may be tried again. */
    boolean isBusy(SQLException error);

    /** Creates or replaces a second name for a table. */
    void createAlias(Connection site, TableName alias, TableName table, boolean writable) throws SQLException;

    /** Lets readers use the name that a table is about to get, while its renaming waits for open transactions. */
    default void announce(Connection site, TableName future, TableName table) throws SQLException {
        createAlias(site, future, table, true);
    }

    /** Renames a table or view. An alias that has the new name gives way. */
    void rename(Connection site, TableName from, TableName to) throws SQLException;

    /**
     * A test of whether all who used a table under a retired name have finished. Where renaming and dropping wait for
     * them, they have.
     */
    default Drain drain(Connection site, TableName retired, TableName table) throws SQLException {
        return () -> true;
    }

    /** Polled until it is true. */
    interface Drain {
        boolean isDone() throws SQLException;
    }

    /** Drops a table or view if it exists, with the foreign keys that refer to it. */
    void drop(Connection site, TableName name) throws SQLException;

    /** Runs {@code DROP ALL OBJECTS}, sparing the tables whose names begin so. Only H2 has that statement. */
    default void dropAllObjects(Connection site, String statement, String sparedPrefix) throws SQLException {
        Dictionary.execute(site, statement);
    }

    /** Drops a lookup index. */
    default void dropIndex(Connection site, TableName table, String index) throws SQLException {
        Dictionary.execute(site, "DROP INDEX " + sql(new TableName(table.schema(), index)));
    }

    /** Drops a foreign key or a check. */
    default void dropConstraint(Connection site, TableName table, String constraint) throws SQLException {
        String quoted = dialect().quote(constraint);
        Dictionary.execute(site, "ALTER TABLE " + sql(table) + " DROP CONSTRAINT " + quoted);
    }

    /** Deletes all rows, heedless of foreign keys. Identity columns go on counting from where they were. */
    void empty(Connection site, TableName table) throws SQLException;

    /** Runs work that fills tables in any order, without checking their foreign keys. */
    void loadUnchecked(Connection site, List<TableName> tables, Work load) throws SQLException;

    /** Marks as checked again the foreign keys that {@link #loadUnchecked} has left marked otherwise. */
    default void revalidate(Connection site, TableName table) throws SQLException {}

    /** Makes sure that a column's generated values are at least {@code next} from now on. */
    void raiseIdentity(Connection site, TableName table, Column column, long next) throws SQLException;

    /**
     * Statements that replace these tables with empty ones, defined as they are now: the way back where DDL is not
     * transactional.
     */
    List<String> restoreScript(Connection site, List<TableName> tables) throws SQLException;

    /** Gives or takes a privilege. Does nothing if the site knows no such grantee. */
    void grant(Connection site, TableName name, Grant grant, boolean give) throws SQLException;

    /** Brings the site's own statistics on a freshly filled table up to date. */
    default void analyze(Connection site, TableName table) throws SQLException {
        Dictionary.execute(site, "ANALYZE TABLE " + sql(table));
    }
}
