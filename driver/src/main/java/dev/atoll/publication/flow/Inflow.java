package dev.atoll.publication.flow;

import dev.atoll.catalog.Article;
import dev.atoll.catalog.Column;
import dev.atoll.catalog.ColumnType;
import dev.atoll.catalog.Dbms;
import dev.atoll.catalog.Subscription;
import dev.atoll.catalog.TableName;
import dev.atoll.dialect.Dialect;
import dev.atoll.dialect.PhysicalTable;
import dev.atoll.error.PublicationErrors;
import dev.atoll.publication.state.SiteSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one subscription takes of one article, and the table that it fills. */
public final class Inflow {
    /** A longer text cannot be part of a key at every DBMS. */
    private static final int KEY_LENGTH = 191;

    private final Publishing publishing;
    private final int number;
    private final Subscription.Selection selection;
    private final Article article;
    private final PhysicalTable source;

    Inflow(Publishing publishing, int number, Subscription.Selection selection) {
        this.publishing = publishing;
        this.number = number;
        this.selection = selection;
        article = publishing.publication().articles().get(selection.article());
        PhysicalTable whole = sourceOf(publishing, article);
        source = selection.columns().isEmpty() ? whole : whole.project(selection.columns());
    }

    /** The article's columns at the publisher. Its name has no schema if that is the default. */
    public static PhysicalTable sourceOf(Publishing publishing, Article article) {
        return new PhysicalTable(publishing.dialect(), article.table(), article.columns(), article.key());
    }

    /** Its position in the subscription. */
    public int number() {
        return number;
    }

    /** Its article's position in the publication. */
    public int articleNumber() {
        return selection.article();
    }

    public Article article() {
        return article;
    }

    /** The columns that it takes, at the publisher. */
    public PhysicalTable source() {
        return source;
    }

    /** The subscription's own predicate. */
    public @Nullable String narrowing() {
        return selection.predicate();
    }

    /** The article's predicate and the subscription's. */
    public @Nullable String filter() {
        return Stream.of(article.predicate(), selection.predicate())
                .filter(Objects::nonNull)
                .reduce((first, second) -> "(" + first + ") AND (" + second + ")")
                .orElse(null);
    }

    /** The name of its table at a subscriber, without a schema if that is the default. */
    public TableName target(Dbms subscriber) {
        return Spelling.carry(article.target(), publishing.catalog().dialect(), subscriber);
    }

    /** A column's name at a subscriber. */
    public String column(String name, Dbms subscriber) {
        return Spelling.carry(name, source.dialect().dbms(), subscriber);
    }

    /** Its table at the subscriber, with types that keep the publisher's values unchanged. */
    public PhysicalTable at(SiteSession subscriber) throws SQLException {
        Dialect there = subscriber.dialect();
        List<Column> columns = new ArrayList<>();
        for (Column column : source.columns()) {
            ColumnType type = stored(column, there)
                    .orElseThrow(() -> PublicationErrors.badTarget(
                            subscriber.site().name(),
                            article.target(),
                            "%s has no type that keeps every %s of column %s; leave that column out"
                                    .formatted(
                                            there.dbms().label(), column.type().sql(), column.name())));
            columns.add(new Column(
                    column(column.name(), there.dbms()), type, column.nullable(), Column.Fill.NULL, null, null, true));
        }
        List<String> key =
                source.key().stream().map(name -> column(name, there.dbms())).toList();
        return new PhysicalTable(there, subscriber.names().local(target(there.dbms())), columns, key);
    }

    private Optional<ColumnType> stored(Column column, Dialect there) {
        Dbms from = source.dialect().dbms();
        ColumnType type = column.type();
        Optional<ColumnType> stored = there.values().storage(type, from);
        boolean unbounded = stored.filter(kept -> !there.schema().indexesWhole(kept))
                .filter(kept -> type.precision() == 0 || kept.precision() != type.precision())
                .isPresent();
        return from != there.dbms() && unbounded && source.key().contains(column.name())
                ? there.values().storage(new ColumnType(type.kind(), type.sql(), KEY_LENGTH, 0, null), from)
                : stored;
    }
}
