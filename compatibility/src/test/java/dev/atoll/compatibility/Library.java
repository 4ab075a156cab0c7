package dev.atoll.compatibility;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.JoinTable;
import jakarta.persistence.Lob;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** The entities of a small lending library. */
final class Library {
    private Library() {}

    @Entity(name = "Writer")
    @Table(name = "writer")
    static class Writer {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        @Column(unique = true, nullable = false)
        String name;

        LocalDate born;

        @OneToMany(mappedBy = "writer", cascade = CascadeType.ALL, orphanRemoval = true)
        List<Book> books = new ArrayList<>();
    }

    @Entity(name = "Book")
    @Table(name = "book")
    @Inheritance(strategy = InheritanceType.JOINED)
    static class Book {
        @Id
        @GeneratedValue(strategy = GenerationType.SEQUENCE)
        Long id;

        @Version
        int version;

        String title;
        BigDecimal price;
        Instant added;

        @ManyToOne(optional = false, fetch = FetchType.LAZY)
        Writer writer;

        @ManyToMany
        @JoinTable(name = "book_genre")
        Set<Genre> genres = new HashSet<>();
    }

    @Entity(name = "Audiobook")
    @Table(name = "audiobook")
    static class Audiobook extends Book {
        int minutes;
    }

    @Entity(name = "Genre")
    @Table(name = "genre")
    static class Genre {
        @Id
        String code;
    }

    @Entity(name = "Loan")
    @Table(name = "loan")
    static class Loan {
        @Id
        @GeneratedValue
        UUID id;

        @Lob
        String remarks;

        @Lob
        byte[] signature;

        Duration due;

        @ElementCollection
        Set<String> tags = new HashSet<>();
    }

    @Entity(name = "LongLoan")
    static class LongLoan extends Loan {}

    @Entity(name = "Card")
    @Inheritance(strategy = InheritanceType.TABLE_PER_CLASS)
    abstract static class Card {
        @Id
        @GeneratedValue(strategy = GenerationType.TABLE)
        Long id;

        String holder;
    }

    @Entity(name = "Paper")
    @Table(name = "paper")
    static class Paper extends Card {}

    @Entity(name = "Screen")
    @Table(name = "screen")
    static class Screen extends Card {}
}
