package dev.atoll.compatibility;

import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.sum;
import static org.jooq.impl.DSL.table;

import com.zaxxer.hikari.HikariDataSource;
import dev.atoll.tests.Topology;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Options;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** jOOQ creates and queries a table, and MyBatis works on it too. */
class MappersTest {
    private static final Field<Integer> ID = field(DSL.unquotedName("trip", "id"), SQLDataType.INTEGER.identity(true));
    private static final Field<String> CITY = field(DSL.unquotedName("trip", "city"), SQLDataType.VARCHAR(20));
    private static final Field<Integer> FARE = field(DSL.unquotedName("trip", "fare"), SQLDataType.INTEGER);
    private static final org.jooq.Table<?> TRIP = table(DSL.unquotedName("trip"));

    static class Trip {
        Integer id;
        String city;
        int fare;
    }

    interface Trips {
        @Insert("INSERT INTO trip (city, fare) VALUES (#{city}, #{fare})")
        @Options(useGeneratedKeys = true, keyProperty = "id", keyColumn = "id")
        void add(Trip trip);

        @Update("UPDATE trip SET fare = fare + 1 WHERE id = #{id}")
        void raise(int id);

        @Select("SELECT * FROM trip WHERE id = #{id}")
        Trip find(int id);
    }

    @ParameterizedTest
    @MethodSource("dev.atoll.compatibility.Applications#topologies")
    void runUnchanged(Topology topology) throws Exception {
        Applications.assertSame(topology, List.of("trip BY HASH (id) (AT home, AT b COPIES (c))"), target -> {
            List<Object> seen = new ArrayList<>();
            try (Connection connection = target.connect();
                    HikariDataSource pool = target.pool()) {
                DSLContext jooq = DSL.using(connection);
                jooq.createTable(TRIP).columns(ID, CITY, FARE).primaryKey(ID).execute();
                useMyBatis(pool, seen);
                useJooq(jooq, seen);
            }
            return seen;
        });
    }

    private static void useMyBatis(DataSource pool, List<Object> seen) {
        Configuration configuration = new Configuration(new Environment("test", new JdbcTransactionFactory(), pool));
        configuration.addMapper(Trips.class);
        for (ExecutorType type : ExecutorType.values()) {
            try (SqlSession session =
                    new SqlSessionFactoryBuilder().build(configuration).openSession(type)) {
                Trips trips = session.getMapper(Trips.class);
                List<Trip> added = new ArrayList<>();
                for (int i = 0; i < 4; i++) {
                    Trip trip = new Trip();
                    trip.city = "city " + i;
                    trip.fare = 10 * i + type.name().length();
                    trips.add(trip);
                    added.add(trip);
                }
                session.flushStatements();
                added.forEach(trip -> trips.raise(trip.id));
                added.forEach(trip -> seen.add(trips.find(trip.id).city + " " + trips.find(trip.id).fare));
                session.commit();
            }
        }
    }

    private static void useJooq(DSLContext jooq, List<Object> seen) {
        seen.add(jooq.dialect().family());
        int id = jooq.insertInto(TRIP, CITY, FARE).values("Oslo", 7).execute()
                * jooq.select(ID).from(TRIP).where(CITY.eq("Oslo")).fetchSingle(ID);
        jooq.transaction(inner -> inner.dsl()
                .insertInto(TRIP, ID, CITY, FARE)
                .values(id, "Oslo", 8)
                .onConflict(ID)
                .doUpdate()
                .set(FARE, 9)
                .execute());
        seen.add(jooq.select(CITY, sum(FARE), DSL.rank().over().orderBy(sum(FARE)))
                .from(TRIP)
                .groupBy(CITY)
                .orderBy(CITY)
                .limit(3)
                .offset(1)
                .fetch()
                .formatCSV());
        seen.add(jooq.deleteFrom(TRIP).where(FARE.lt(10)).execute());
        seen.add(jooq.fetchCount(TRIP));
    }
}
