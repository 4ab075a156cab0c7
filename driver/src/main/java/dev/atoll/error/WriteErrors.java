package dev.atoll.error;

import dev.atoll.catalog.TableName;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Why a statement that changes rows was refused or must be tried again. */
public final class WriteErrors {
    private WriteErrors() {}

    public static SQLException noFragment(TableName table, String key) {
        return Errors.of(
                "23514",
                "No fragment of %s accepts a row with %s; change the row, or DISTRIBUTE the table with an OTHERWISE part"
                        .formatted(table, key));
    }

    public static SQLException rowNotAtCopy(TableName table, String site) {
        return Errors.of(
                "40001",
                ("A row of %s is not as expected at site %s: another transaction changed it, so try again;"
                                + " if this persists, the copies differ, which VERIFY TABLE shows")
                        .formatted(table, site));
    }

    public static SQLException concurrentChange(TableName table) {
        return Errors.of(
                "40001", "Another transaction changed rows of %s that this one cannot see; try again".formatted(table));
    }

    public static SQLException orphans(TableName child, TableName parent) {
        return Errors.unsupported(
                "leaving rows of %s without the rows of %s that they are stored beside, even with foreign keys switched off"
                        .formatted(child, parent),
                "delete those rows first, or switch the checks on");
    }

    public static SQLException changedTwice(TableName table) {
        return Errors.unsupported(
                "changing one row of the distributed table %s in two parts of a statement".formatted(table),
                "use a statement for each");
    }

    public static SQLException noKeyMajority(TableName table, @Nullable Throwable cause) {
        return Errors.of(
                "57P03",
                "Generating keys for %s needs a majority of the voting sites; bring them back, or give the keys yourself"
                        .formatted(table),
                cause);
    }

    public static SQLException noDialectSite(TableName table) {
        return Errors.of(
                "57P03",
                "Computing new rows of %s needs a site of the database's own DBMS, and none is up".formatted(table));
    }

    public static SQLException noSuchKeyColumn(TableName table, Object column) {
        return Errors.of("42S22", "Table %s has no column %s to return as a generated key".formatted(table, column));
    }

    /** Ends one attempt at a statement. It is not 40001, for which the whole transaction would be rolled back. */
    public static SQLException overtaken() {
        return Errors.of("40000", "The rows were not where the statement expected them");
    }
}
