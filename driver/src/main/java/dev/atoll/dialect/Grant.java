package dev.atoll.dialect;

import java.util.List;

/**
 * One privilege on the rows of a table.
 *
 * @param grantee a user or role, or {@link #PUBLIC}
 * @param host where a MySQL account connects from; otherwise empty
 * @param privilege one of {@link #ON_ROWS}
 * @param column empty for the whole table
 */
public record Grant(String grantee, String host, String privilege, String column, boolean grantable) {
    public static final String PUBLIC = "PUBLIC";
    public static final List<String> ON_ROWS = List.of("SELECT", "INSERT", "UPDATE", "DELETE");
}
