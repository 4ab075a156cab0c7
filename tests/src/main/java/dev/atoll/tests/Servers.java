package dev.atoll.tests;

import dev.atoll.catalog.Dbms;
import java.sql.SQLException;
import java.util.UUID;
import org.opentest4j.TestAbortedException;

/** The servers that tests run on, named by ATOLL_TEST_MYSQL and ATOLL_TEST_POSTGRESQL as {@code host:port}. */
public final class Servers {
    private Servers() {}

    /** A new empty database, which closing drops. H2's is in memory. */
    public static Database create(Dbms dbms) throws SQLException {
        return dbms == Dbms.H2 ? Database.h2InMemory() : Database.create(dbms, address(dbms), uniqueName());
    }

    /** The server's {@code host:port}. Without one the calling test is skipped, or fails under CI=true. */
    public static String address(Dbms dbms) {
        return require("ATOLL_TEST_" + dbms.name());
    }

    public static boolean has(Dbms dbms) {
        return dbms == Dbms.H2
                || !System.getenv()
                        .getOrDefault("ATOLL_TEST_" + dbms.name(), "")
                        .isEmpty();
    }

    /** A name for a database or an account that no other test, in any process, uses. */
    public static String uniqueName() {
        return "t" + UUID.randomUUID().toString().replace("-", "").substring(0, 12);
    }

    static String require(String variable) {
        String value = System.getenv().getOrDefault(variable, "");
        if (!value.isEmpty()) {
            return value;
        }
        String message = variable + " is not set; tests/run starts the servers and sets it";
        if ("true".equals(System.getenv("CI"))) {
            throw new AssertionError(message);
        }
        throw new TestAbortedException(message);
    }
}
