package dev.atoll.catalog;

/** A name exactly as the dialect's DBMS stores it. The schema is empty for the default schema of {@code home}. */
public record TableName(String schema, String name) {
    @Override
    public String toString() {
        return schema.isEmpty() ? name : schema + "." + name;
    }
}
