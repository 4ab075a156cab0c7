package dev.atoll.compatibility;

import com.zaxxer.hikari.HikariDataSource;
import dev.atoll.compatibility.Library.Audiobook;
import dev.atoll.compatibility.Library.Book;
import dev.atoll.compatibility.Library.Genre;
import dev.atoll.compatibility.Library.Writer;
import dev.atoll.tests.Topology;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.hibernate.ScrollableResults;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HibernateTest {
    private static final List<String> RULES = List.of(
            "writer BY HASH (id) (AT home, AT b, AT c)",
            "book WITH writer (writer_id)",
            "audiobook BY HASH (id) (AT b, AT c)",
            "genre AT home COPIES (b, c)",
            "loan BY HASH (id) (AT b, AT c)",
            "paper BY HASH (id) (AT home, AT c)",
            "screen BY HASH (id) (AT b, AT c)",
            "book_genre BY HASH (Book_id) (AT home, AT b)");

    @ParameterizedTest
    @MethodSource("dev.atoll.compatibility.Applications#topologies")
    void runsUnchanged(Topology topology) throws Exception {
        Applications.assertSame(topology, RULES, target -> {
            List<Object> seen = new ArrayList<>();
            try (HikariDataSource pool = target.pool()) {
                for (String schemaAction : List.of("create-only", "create", "update")) {
                    factory(pool, schemaAction).close();
                }
                try (SessionFactory factory = factory(pool, "validate")) {
                    factory.inTransaction(HibernateTest::fill);
                    factory.inTransaction(session -> read(session, seen));
                    lock(factory, seen);
                    factory.inTransaction(HibernateTest::lend);
                    factory.inTransaction(session -> readLoans(session, seen));
                    factory.inTransaction(session -> change(session, seen));
                    factory.inTransaction(session -> read(session, seen));
                }
            }
            return seen;
        });
    }

    private static SessionFactory factory(DataSource pool, String schemaAction) {
        Configuration configuration = new Configuration()
                .addAnnotatedClasses(Writer.class, Book.class, Audiobook.class, Genre.class)
                .addAnnotatedClasses(
                        Library.Loan.class,
                        Library.LongLoan.class,
                        Library.Card.class,
                        Library.Paper.class,
                        Library.Screen.class)
                .setProperty("hibernate.hbm2ddl.auto", schemaAction)
                .setProperty("hibernate.hbm2ddl.halt_on_error", true)
                .setProperty("hibernate.jdbc.batch_size", 20)
                .setProperty("hibernate.order_inserts", true);

        configuration.getProperties().put("jakarta.persistence.nonJtaDataSource", pool);
        return configuration.buildSessionFactory();
    }

    private static void fill(Session session) {
        List<Genre> genres = new ArrayList<>();
        for (String code : List.of("crime", "verse", "travel")) {
            Genre genre = new Genre();
            genre.code = code;
            session.persist(genre);
            genres.add(genre);
        }
        for (int w = 0; w < 6; w++) {
            Writer writer = new Writer();
            writer.name = "writer " + w;
            writer.born = LocalDate.of(1950 + w, 1, 2);
            for (int b = 0; b < w; b++) {
                Book book = b == 1 ? new Audiobook() : new Book();
                book.title = "book " + w + "." + b;
                book.price = BigDecimal.valueOf(100L * w + b, 2);
                book.added = Instant.parse("2024-05-06T07:08:09Z").plusSeconds(b);
                book.writer = writer;
                book.genres.addAll(genres.subList(0, b % 3 + 1));
                writer.books.add(book);
            }
            session.persist(writer);
        }
    }

    private static void read(Session session, List<Object> seen) {
        for (String query : List.of(
                "select w.name, w.born, size(w.books) from Writer w order by w.name",
                "select g.code, count(distinct b.writer), sum(b.price) from Book b join b.genres g group by g.code order by 1",
                "select b.title, b.added, b.version, b.writer.name from Book b where b.price > (select avg(price) from Book) order by 1",
                "select a.title, a.minutes from Audiobook a order by 1")) {
            session.createQuery(query, Object[].class).list().forEach(row -> seen.add(Arrays.toString(row)));
        }
        session.createQuery("from Book order by title desc", Book.class)
                .setFirstResult(3)
                .setMaxResults(5)
                .list()
                .forEach(book -> seen.add(book.title + book.getClass().getSimpleName() + book.genres.size()));
        session.createQuery("from Writer w left join fetch w.books order by w.name", Writer.class)
                .list()
                .forEach(writer -> seen.add(writer.name + writer.books.size()));
    }

    private static void lend(Session session) {
        for (int i = 0; i < 6; i++) {
            Library.Loan loan = i % 2 == 0 ? new Library.Loan() : new Library.LongLoan();
            loan.remarks = "remark " + i;
            loan.signature = new byte[] {(byte) i, -1};
            loan.due = Duration.ofDays(i);
            loan.tags.add("tag " + i % 3);
            session.persist(loan);
            Library.Card card = i % 2 == 0 ? new Library.Paper() : new Library.Screen();
            card.holder = "card " + i;
            session.persist(card);
        }
    }

    private static void readLoans(Session session, List<Object> seen) {
        try (ScrollableResults<Library.Loan> loans = session.createQuery("from Loan order by due", Library.Loan.class)
                .scroll()) {
            for (boolean more = loans.last(); more; more = loans.previous()) {
                Library.Loan loan = loans.get();
                seen.add(List.of(loan.getClass(), loan.remarks, Arrays.toString(loan.signature), loan.tags.toString()));
            }
        }
        session.createQuery("from Card order by holder", Library.Card.class)
                .list()
                .forEach(card -> seen.add(card.getClass() + card.holder));
        seen.add(session.createQuery("from Writer order by name", Writer.class)
                .setLockMode(LockModeType.PESSIMISTIC_READ)
                .setMaxResults(2)
                .list()
                .size());
    }

    private static Book book(Session session, String title) {
        return session.createQuery("from Book where title = :title", Book.class)
                .setParameter("title", title)
                .getSingleResult();
    }

    private static void lock(SessionFactory factory, List<Object> seen) {
        Book outdated = factory.fromTransaction(session -> book(session, "book 3.0"));
        factory.inTransaction(session -> {
            Book locked = session.find(Book.class, outdated.id, LockModeType.PESSIMISTIC_WRITE);
            locked.price = BigDecimal.TEN;
        });
        Writer twin = new Writer();
        twin.name = "writer 2";
        for (Consumer<Session> conflict :
                List.<Consumer<Session>>of(session -> session.merge(outdated), session -> session.persist(twin))) {
            try {
                factory.inTransaction(conflict);
                seen.add("no conflict");
            } catch (PersistenceException e) {
                seen.add(e.getClass());
            }
        }
    }

    private static void change(Session session, List<Object> seen) {
        book(session, "book 5.1").writer = book(session, "book 1.0").writer;
        session.flush();
        session.clear();
        session.remove(book(session, "book 2.0").writer);
        for (String statement : List.of(
                "update versioned Book set price = price * 2 where title like 'book 4%'",
                "update Writer set born = null where size(books) > 3",
                "update Audiobook set minutes = 5, title = upper(title) where price < 4.5",
                "insert into Audiobook (version, title, minutes, writer) select 0, name, 9, w from Writer w where name = 'writer 3'",
                "insert into Genre (code) values ('drama') on conflict do nothing",
                "delete from Loan where id in (select id from LongLoan)",
                "delete from Card where holder = 'card 1'",
                "delete from Book where title = 'BOOK 3.1'")) {
            seen.add(session.createMutationQuery(statement).executeUpdate());
        }
        session.clear();
    }
}
