package dev.atoll.dialect.mysql;

import dev.atoll.catalog.ColumnType;
import dev.atoll.dialect.CatalogSupport;
import dev.atoll.dialect.Collation;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The catalog's needs on MySQL. */
final class MySqlCatalogSupport implements CatalogSupport {
    static final CatalogSupport INSTANCE = new MySqlCatalogSupport();

    /** MySQL has no PUBLIC: a grant on the database covers these tables. */
    @Override
    public List<String> createTable(String name, String columns) {
        return List.of(
                "CREATE TABLE IF NOT EXISTS " + name + " (" + columns + ") ENGINE = InnoDB CHARACTER SET utf8mb4");
    }

    /** A copy of the data directory keeps the server's UUID. */
    @Override
    public String fingerprintQuery() {
        return "SELECT CONCAT_WS(' ', @@server_uuid, @@hostname, @@port, DATABASE())";
    }

    @Override
    public Optional<Collation> collation(ColumnType type, Collation.Source source) throws SQLException {
        String name = type.collation();
        // The Czech collations of the 8-bit character sets mix the weights of trailing spaces into several levels.
        if (name == null || !name.matches("\\w+") || name.endsWith("_czech_cs")) {
            return Optional.empty();
        }
        List<Object> facts = source.row(
                "SELECT CHARACTER_SET_NAME, PAD_ATTRIBUTE FROM information_schema.COLLATIONS WHERE COLLATION_NAME = ?",
                List.of(name));
        return facts.isEmpty()
                ? Optional.empty()
                : Optional.of(new MySqlCollation(
                        facts.get(0).toString(), name, facts.get(1).equals("PAD SPACE"), source));
    }
}
