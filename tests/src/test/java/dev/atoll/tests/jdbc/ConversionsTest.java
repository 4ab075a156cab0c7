package dev.atoll.tests.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.atoll.catalog.Dbms;
import dev.atoll.tests.Differential;
import dev.atoll.tests.Jdbc;
import dev.atoll.tests.Topology;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every getter on every type, and every setter, beside the dialect's own driver. */
class ConversionsTest {
    private static final List<Class<?>> TARGETS = List.of(
            String.class,
            Boolean.class,
            Integer.class,
            Long.class,
            Double.class,
            BigDecimal.class,
            BigInteger.class,
            byte[].class,
            LocalDate.class,
            LocalTime.class,
            LocalDateTime.class,
            OffsetDateTime.class,
            Instant.class,
            Timestamp.class,
            UUID.class);

    private static final List<Method> GETTERS = Stream.of(ResultSet.class.getMethods())
            .filter(method -> method.getName().startsWith("get")
                    && method.getParameterCount() > 0
                    && method.getParameterTypes()[0] == int.class)
            .filter(method -> method.getParameterCount() == 1 || method.getParameterTypes()[1] == Calendar.class)
            .sorted(Comparator.comparing(Method::toString))
            .toList();

    private static final Timestamp MOMENT = Timestamp.valueOf("2024-02-29 23:04:05.123456");

    private record Type(String column, String sql, String literal) {}

    private interface Setter {
        void set(PreparedStatement statement, int index) throws Exception;
    }

    private record Setting(String column, Setter setter) {}

    static List<Topology> topologies() {
        return Topology.selected();
    }

    private static List<Type> types(Topology topology) {
        int dialect = List.of(Dbms.H2, Dbms.MYSQL, Dbms.POSTGRESQL).indexOf(topology.dialect());
        Function<String, String> pick = choices -> choices.split("\\|", -1)[dialect];
        List<Type> types = new ArrayList<>(List.of(
                new Type("flag", "BOOLEAN", "TRUE"),
                new Type("small", "SMALLINT", "-7"),
                new Type("big", "BIGINT", "9000000000"),
                new Type("money", "DECIMAL(9, 3)", "12.500"),
                new Type("single", pick.apply("REAL|FLOAT|REAL"), "1.25"),
                new Type("twice", "DOUBLE PRECISION", "0.1"),
                new Type("fixed", "CHAR(4)", "'1'"),
                new Type("words", "VARCHAR(40)", "'2024-02-29'"),
                new Type("essay", pick.apply("CLOB|TEXT|TEXT"), "'é ok'"),
                new Type(
                        "octets",
                        pick.apply("VARBINARY(9)|VARBINARY(9)|BYTEA"),
                        pick.apply("X'3100'|X'3100'|'\\x3100'")),
                new Type("image", pick.apply("BLOB|BLOB|BYTEA"), pick.apply("X'ff'|X'ff'|'\\xff'")),
                new Type("born", "DATE", "'2024-02-29'"),
                new Type("clock", "TIME(6)", "'23:04:05.5'"),
                new Type("moment", pick.apply("TIMESTAMP|DATETIME(6)|TIMESTAMP"), "'2024-02-29 23:04:05.123456'"),
                new Type("tag", pick.apply("UUID|CHAR(36)|UUID"), "'123e4567-e89b-12d3-a456-426614174000'"),
                new Type("doc", pick.apply("JSON|JSON|JSONB"), pick.apply("JSON '[1]'|'[1]'|'[1]'"))));
        if (Set.copyOf(topology.sites()).size() == 1) {
            types.add(new Type(
                    "zoned",
                    pick.apply("TIMESTAMP WITH TIME ZONE|TIMESTAMP NULL|TIMESTAMPTZ"),
                    "'2024-02-29 23:04:05+02:00'"));
            types.add(new Type(
                    "list",
                    pick.apply("INTEGER ARRAY|SET('1', '2')|INTEGER[]"),
                    pick.apply("ARRAY[1, 2]|'1,2'|'{1,2}'")));
            types.add(new Type("markup", pick.apply("CLOB|TEXT|XML"), "'<a/>'"));
        }
        return types;
    }

    @ParameterizedTest
    @MethodSource("topologies")
    void areThoseOfTheDialectsDriver(Topology topology) throws Exception {
        List<Type> types = types(topology);
        String literals = types.stream().map(Type::literal).collect(Collectors.joining(", "));
        try (Differential both = Differential.start(topology)) {
            both.run(
                    types.stream()
                            .map(type -> type.column() + " " + type.sql())
                            .collect(Collectors.joining(", ", "CREATE TABLE t (id INT PRIMARY KEY, ", ")")),
                    "INSERT INTO t VALUES (1, %1$s), (11, %1$s), (21, %1$s)".formatted(literals),
                    "INSERT INTO t (id) VALUES (12)",
                    "DISTRIBUTE TABLE t BY ROWS (WHERE (id < 10) AT home, WHERE (id < 20) AT b, OTHERWISE AT c COPIES (home))");
            Map<String, String> expected;
            try (Connection plain = both.cluster().oracle().connect()) {
                expected = observe(plain, types);
            }
            Map<String, String> actual = observe(both.cluster().atoll(), types);
            assertThat(expected.keySet().stream()
                            .filter(call -> !expected.get(call).equals(actual.get(call)))
                            .map(call -> call + ": " + actual.get(call) + " instead of " + expected.get(call) + "\n"))
                    .isEmpty();
            both.cluster().assertCopiesAgree();
        }
    }

    private static Map<String, String> observe(Connection connection, List<Type> types) throws Exception {
        Map<String, String> seen = new LinkedHashMap<>();
        for (String filter : List.of("id = 1", "id = 11", "id > 0")) {
            get(connection, ResultSet.TYPE_FORWARD_ONLY, "SELECT * FROM t WHERE " + filter + " ORDER BY id", seen);
        }
        get(connection, ResultSet.TYPE_SCROLL_INSENSITIVE, "SELECT * FROM t WHERE id > 10 ORDER BY id", seen);
        List<Setting> settings = settings(connection);
        for (int i = 0; i < settings.size(); i++) {
            Setting setting = settings.get(i);
            if (types.stream().anyMatch(type -> type.column().equals(setting.column()))) {
                set(connection, "setting " + i + " ", setting, seen);
            }
        }
        return seen;
    }

    private static void get(Connection connection, int type, String query, Map<String, String> seen) throws Exception {
        try (Statement statement = connection.createStatement(type, ResultSet.CONCUR_READ_ONLY);
                ResultSet rows = statement.executeQuery(query)) {
            ResultSetMetaData columns = rows.getMetaData();
            for (int row = 1; rows.next(); row++) {
                for (int i = 1; i <= columns.getColumnCount(); i++) {
                    int column = i;
                    String cell = query + ", row " + row + ", " + columns.getColumnLabel(i) + " ";
                    for (Method getter : GETTERS) {
                        Object[] arguments = Arrays.copyOf(new Object[] {i, tokyo()}, getter.getParameterCount());
                        seen.put(
                                cell + getter.getName() + arguments.length,
                                attempt(() -> text(getter.invoke(rows, arguments)) + rows.wasNull()));
                    }
                    for (Class<?> target : TARGETS) {
                        seen.put(cell + target.getSimpleName(), attempt(() -> rows.getObject(column, target)));
                    }
                    seen.put(
                            query + ", " + columns.getColumnLabel(i),
                            List.of(
                                            columns.getColumnName(i),
                                            columns.getTableName(i),
                                            columns.getColumnType(i),
                                            columns.getColumnTypeName(i),
                                            columns.getColumnClassName(i))
                                    .toString());
                }
            }
        }
    }

    /** As a new row's value, as an update of several sites, and in a filter. */
    private static void set(Connection connection, String name, Setting setting, Map<String, String> seen)
            throws Exception {
        connection.setAutoCommit(false);
        for (String template : List.of(
                "INSERT INTO t (id, %s) VALUES (2, ?)",
                "INSERT INTO t (id, %s) VALUES (13, ?), (22, ?)", "UPDATE t SET %s = ? WHERE id <> 12")) {
            String sql = template.formatted(setting.column());
            seen.put(name + sql, attempt(() -> {
                try (PreparedStatement write = connection.prepareStatement(sql)) {
                    for (int i = 1; i <= sql.chars().filter(c -> c == '?').count(); i++) {
                        setting.setter().set(write, i);
                    }
                    write.executeUpdate();
                }
                return Jdbc.rows(connection, "SELECT " + setting.column() + " FROM t ORDER BY id");
            }));
            if (template.startsWith("UPDATE")) {
                seen.put(name + "filter on " + setting.column(), attempt(() -> {
                    try (PreparedStatement query = connection.prepareStatement(
                            "SELECT id FROM t WHERE " + setting.column() + " = ? ORDER BY id")) {
                        setting.setter().set(query, 1);
                        return Jdbc.rows(query.executeQuery());
                    }
                }));
            }
            connection.rollback();
        }
        connection.setAutoCommit(true);
    }

    private static List<Setting> settings(Connection connection) {
        byte[] bytes = {1, 0, -1};
        return List.of(
                new Setting("flag", (s, i) -> s.setBoolean(i, false)),
                new Setting("small", (s, i) -> s.setByte(i, (byte) -3)),
                new Setting("small", (s, i) -> s.setShort(i, (short) 300)),
                new Setting("small", (s, i) -> s.setInt(i, 70_000)),
                new Setting("small", (s, i) -> s.setDouble(i, 2.5)),
                new Setting("small", (s, i) -> s.setObject(i, "12", Types.INTEGER)),
                new Setting("big", (s, i) -> s.setLong(i, Long.MIN_VALUE)),
                new Setting("big", (s, i) -> s.setObject(i, BigInteger.TEN)),
                new Setting("big", (s, i) -> s.setString(i, "5")),
                new Setting("big", (s, i) -> s.setNull(i, Types.BIGINT)),
                new Setting("money", (s, i) -> s.setBigDecimal(i, new BigDecimal("1.23456"))),
                new Setting("money", (s, i) -> s.setObject(i, 1.256, Types.DECIMAL, 2)),
                new Setting("single", (s, i) -> s.setFloat(i, 0.1f)),
                new Setting("twice", (s, i) -> s.setFloat(i, 0.1f)),
                new Setting("twice", (s, i) -> s.setObject(i, 7, JDBCType.DOUBLE)),
                new Setting("fixed", (s, i) -> s.setObject(i, 'x')),
                new Setting("words", (s, i) -> s.setNString(i, "é'\\")),
                new Setting(
                        "words",
                        (s, i) -> s.setURL(i, java.net.URI.create("file:/a").toURL())),
                new Setting("words", (s, i) -> s.setTimestamp(i, MOMENT)),
                new Setting("words", (s, i) -> s.setNull(i, Types.VARCHAR, "varchar")),
                new Setting(
                        "words", (s, i) -> s.setAsciiStream(i, new ByteArrayInputStream(new byte[] {65, 66, 67}), 2)),
                new Setting("essay", (s, i) -> s.setAsciiStream(i, new ByteArrayInputStream(new byte[] {65}))),
                new Setting("essay", (s, i) -> s.setCharacterStream(i, new StringReader("é long"))),
                new Setting("essay", (s, i) -> s.setCharacterStream(i, new StringReader("é long"), 3)),
                new Setting("essay", (s, i) -> s.setNCharacterStream(i, new StringReader("é"), 1L)),
                new Setting("essay", (s, i) -> s.setClob(i, new StringReader("reader"))),
                new Setting("essay", (s, i) -> s.setNClob(i, new StringReader("reader"), 4L)),
                new Setting("essay", (s, i) -> {
                    Clob clob = connection.createClob();
                    clob.setString(1, "made");
                    s.setClob(i, clob);
                }),
                new Setting("octets", (s, i) -> s.setBytes(i, bytes)),
                new Setting("octets", (s, i) -> s.setBinaryStream(i, new ByteArrayInputStream(bytes), 2)),
                new Setting("image", (s, i) -> s.setBinaryStream(i, new ByteArrayInputStream(bytes))),
                new Setting("image", (s, i) -> s.setBlob(i, new ByteArrayInputStream(bytes), 3L)),
                new Setting("image", (s, i) -> {
                    Blob blob = connection.createBlob();
                    blob.setBytes(1, bytes);
                    s.setBlob(i, blob);
                }),
                new Setting("born", (s, i) -> s.setDate(i, Date.valueOf("2001-02-03"))),
                new Setting("born", (s, i) -> s.setDate(i, new Date(MOMENT.getTime()), tokyo())),
                new Setting("born", (s, i) -> s.setObject(i, MOMENT.toLocalDateTime())),
                new Setting("clock", (s, i) -> s.setTime(i, Time.valueOf("01:02:03"), tokyo())),
                new Setting("clock", (s, i) -> s.setObject(i, LocalTime.of(1, 2, 3, 456_789_999))),
                new Setting("moment", (s, i) -> s.setTimestamp(i, MOMENT, tokyo())),
                new Setting("moment", (s, i) -> s.setObject(i, LocalDate.of(2001, 2, 3))),
                new Setting("moment", (s, i) -> s.setObject(i, MOMENT.toInstant())),
                new Setting(
                        "moment",
                        (s, i) -> s.setObject(
                                i,
                                MOMENT.toInstant()
                                        .atZone(ZoneId.of("Asia/Tokyo"))
                                        .toOffsetDateTime())),
                new Setting(
                        "zoned",
                        (s, i) -> s.setObject(
                                i,
                                MOMENT.toInstant()
                                        .atZone(ZoneId.of("Asia/Tokyo"))
                                        .toOffsetDateTime())),
                new Setting("tag", (s, i) -> s.setObject(i, new UUID(1, 2).toString(), Types.OTHER)),
                new Setting("doc", (s, i) -> s.setObject(i, "[2]", Types.OTHER)),
                new Setting(
                        "list", (s, i) -> s.setArray(i, connection.createArrayOf("integer", new Integer[] {3, null}))),
                new Setting("list", (s, i) -> s.setObject(i, new Integer[] {4})),
                new Setting("markup", (s, i) -> {
                    SQLXML xml = connection.createSQLXML();
                    xml.setString("<b/>");
                    s.setSQLXML(i, xml);
                }));
    }

    private static Calendar tokyo() {
        return Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
    }

    private static String attempt(Transcript.Call call) {
        try {
            return text(call.run());
        } catch (Exception e) {
            Throwable failure = e instanceof InvocationTargetException ? e.getCause() : e;
            return "failed " + (failure instanceof SQLException refusal ? refusal.getSQLState() : failure.getClass());
        }
    }

    @SuppressWarnings("JavaUtilDate") // JDBC's own classes.
    private static String text(Object value) throws Exception {
        if (value instanceof Blob blob) {
            return text(blob.getBinaryStream());
        } else if (value instanceof Clob clob) {
            return text(clob.getCharacterStream());
        } else if (value instanceof InputStream stream) {
            return text(stream.readAllBytes());
        } else if (value instanceof Reader reader) {
            java.io.StringWriter content = new java.io.StringWriter();
            reader.transferTo(content);
            return content.toString();
        } else if (value instanceof java.util.Date date) {
            return date + " " + date.getTime();
        }
        if (value instanceof Array array) {
            List<String> elements = new ArrayList<>();
            for (Object element : (Object[]) array.getArray()) {
                elements.add(text(element));
            }
            return elements.toString();
        }
        Object content = value instanceof SQLXML xml ? xml.getString() : value;
        return Arrays.deepToString(new Object[] {content})
                + (value == null ? "" : value.getClass().getSimpleName());
    }
}
