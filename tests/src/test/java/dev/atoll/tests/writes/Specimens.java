package dev.atoll.tests.writes;

import dev.atoll.catalog.Dbms;
import java.util.ArrayList;
import java.util.List;

/** Columns of each DBMS with values that are easily damaged on the way. */
public final class Specimens {
    /** Where a column's values can be kept. */
    public enum Reach {
        ANY_SITE,
        /** The type has a home everywhere, but these values have not. */
        OWN_DBMS_VALUES,
        OWN_DBMS_TYPE
    }

    public record Specimen(Reach reach, String type, List<String> literals) {}

    private Specimens() {}

    private static Specimen any(String type, String... literals) {
        return new Specimen(Reach.ANY_SITE, type, List.of(literals));
    }

    private static Specimen rare(String type, String... literals) {
        return new Specimen(Reach.OWN_DBMS_VALUES, type, List.of(literals));
    }

    private static Specimen own(String type, String... literals) {
        return new Specimen(Reach.OWN_DBMS_TYPE, type, List.of(literals));
    }

    public static List<Specimen> of(Dbms dbms) {
        List<Specimen> specimens = new ArrayList<>(List.of(
                any("SMALLINT", "-32768", "32767"),
                any("BIGINT", "-9223372036854775807", "9223372036854775807"),
                any("DECIMAL(40, 12)", "1234567890123456789012345678.123456789012", "-0.000000000001", "5"),
                any("DOUBLE PRECISION", "0.1", "1.7976931348623157E308", "-2.2250738585072014E-308"),
                any("BOOLEAN", "TRUE", "FALSE"),
                any("CHAR(4)", "'a'", "''", "' b'"),
                any("VARCHAR(8)", "'😀😀é'", "''", "'a  '", "'\"{,}'''", "'NULL'"),
                any("DATE", "'1582-10-09'", "'0001-01-01'", "'9999-12-31'"),
                any("TIME(6)", "'00:00:00'", "'23:59:59.999999'", "'01:02:00.5'")));
        specimens.addAll(
                switch (dbms) {
                    case H2 -> h2();
                    case MYSQL -> mySql();
                    case POSTGRESQL -> postgreSql();
                });
        return specimens;
    }

    private static List<Specimen> h2() {
        return List.of(
                any("TINYINT", "-128"),
                any("REAL", "1.2345678", "16777216"),
                any("TIMESTAMP(6)", "'1582-10-09 01:02:03.000001'", "'2021-03-14 02:30:00'"),
                any("UUID", "'123e4567-e89b-12d3-a456-426614174000'"),
                any("VARBINARY(8)", "X'00ff5c27'", "X''"),
                any("BINARY(3)", "X'01'"),
                any("BLOB", "CAST(REPEAT('xyz', 40000) AS VARBINARY)"),
                any("CLOB", "REPEAT('é\\', 50000)"),
                any("JSON", "JSON '{\"b\":[1,2.50],\"a\":null}'", "JSON 'null'", "JSON '\"x\"'"),
                any("ENUM('low', 'high')", "'high'"),
                rare("DOUBLE PRECISION", "CAST('NaN' AS DOUBLE PRECISION)"),
                own("TIMESTAMP(9)", "'2020-01-01 00:00:00.123456789'"),
                own("TIMESTAMP WITH TIME ZONE", "'2020-06-01 12:00:00+05:30'"),
                own("TIME WITH TIME ZONE", "'12:00:00-03'"),
                own("DECFLOAT", "1.5E300", "CAST('Infinity' AS DECFLOAT)"),
                own("INTERVAL DAY TO SECOND", "INTERVAL '1 02:03:04.5' DAY TO SECOND"),
                own("INTEGER ARRAY", "ARRAY[1, NULL]", "ARRAY[]"),
                own("ROW(A INT, B VARCHAR)", "ROW(1, 'x')"));
    }

    private static List<Specimen> mySql() {
        return List.of(
                any("TINYINT(1)", "5", "-128"),
                any("INT UNSIGNED", "4294967295"),
                any("BIGINT UNSIGNED", "18446744073709551615"),
                any("FLOAT", "1.2345678", "16777216", "3.4E38"),
                any("DATETIME(6)", "'1582-10-09 01:02:03.000001'", "'2021-03-14 02:30:00'"),
                any("TIMESTAMP(3) NULL", "'2020-06-01 12:00:00.120'"),
                any("VARCHAR(4) CHARACTER SET latin1", "'é'"),
                any("VARBINARY(8)", "X'00ff5c27'", "X''"),
                any("BINARY(3)", "X'01'"),
                any("LONGBLOB", "REPEAT(X'00ff', 50000)"),
                any("MEDIUMTEXT", "REPEAT('é\\\\', 50000)"),
                any("JSON", "'{\"b\": [1, 2.5], \"a\": null}'", "'null'", "'\"😀\"'"),
                any("ENUM('2', '1', 'high')", "'high'", "'1'"),
                rare("TIME(1)", "'-838:59:59'", "'100:00:00.5'"),
                rare("VARCHAR(4)", "'a\\0b'"),
                own("SET('a', 'b')", "'a,b'", "''"),
                own("YEAR", "0", "2155"),
                any("BIT(1)", "b'1'", "b'0'"),
                own("BIT(3)", "5", "2"),
                own("BIT(64)", "18446744073709551615", "49"),
                own("GEOMETRY", "ST_GeomFromText('POINT(1 2)', 4326)", "ST_GeomFromText('LINESTRING(0 0, 1 1)')"));
    }

    private static List<Specimen> postgreSql() {
        return List.of(
                any("REAL", "1.2345678", "16777216"),
                any("TIMESTAMP", "'1582-10-09 01:02:03.000001'", "'2021-03-14 02:30:00'"),
                any("TIMESTAMPTZ", "'2020-06-01 12:00:00.5+05:30'", "'1500-01-01 00:00:00+00'"),
                any("UUID", "'123e4567-e89b-12d3-a456-426614174000'"),
                any("BYTEA", "'\\x00ff5c27'", "''"),
                any("TEXT", "repeat('é\\', 50000)"),
                any("JSON", "'{\"b\":  [1, 2.50], \"b\": null}'", "'null'"),
                any("JSONB", "'{\"b\": [1, 2.50]}'"),
                rare("DATE", "'infinity'", "'0044-03-15 BC'", "'12000-01-01'"),
                rare("TIMESTAMPTZ", "'-infinity'", "'0001-01-01 00:00:00+00 BC'"),
                rare("TIME", "'24:00:00'"),
                rare("NUMERIC(5, 2)", "'NaN'"),
                rare("DOUBLE PRECISION", "'-Infinity'", "'NaN'"),
                own("NUMERIC", "1.500", "1e-40"),
                own("INTERVAL", "'1 month -2 days 03:00'"),
                own("TEXT[]", "ARRAY['a\"b', NULL, 'c\\d']", "'{}'"),
                own("INTEGER[]", "'[0:1]={1,2}'"),
                own("BIT(3)", "B'101'"),
                own("INET", "'10.0.0.1/8'"),
                own("TIMETZ", "'12:00:00-03'"));
    }
}
