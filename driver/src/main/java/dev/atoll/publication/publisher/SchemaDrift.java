package dev.atoll.publication.publisher;

import dev.atoll.catalog.Article;
import dev.atoll.catalog.Column;
import dev.atoll.catalog.Publication;
import dev.atoll.catalog.Table;
import dev.atoll.error.PublicationErrors;
import dev.atoll.exec.write.rows.Columns;
import dev.atoll.publication.flow.Publishing;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Notices what has been done to published tables, also directly at their sites. */
public final class SchemaDrift {
    private SchemaDrift() {}

    /**
     * Fails, naming the change, if an article no longer fits its table. Where a table has gained columns that its article
     * takes along, this stores them in the catalog and fails as overtaken.
     */
    public static void check(Publishing publishing) throws SQLException {
        Publication publication = publishing.publication();
        Publisher publisher = new Publisher(publishing);
        List<Article> now = new ArrayList<>();
        for (Article article : publication.articles()) {
            now.add(follow(publishing, article, publisher.table(article.table())));
        }
        if (!now.equals(publication.articles())) {
            publishing.sessions().store().update(latest -> {
                Publication stored = latest.publications().get(publication.name());
                if (stored == null
                        || !stored.id().equals(publication.id())
                        || !stored.articles().equals(publication.articles())) {
                    throw PublicationErrors.overtaken();
                }
                return latest.withPublication(stored.withArticles(now));
            });
            throw PublicationErrors.overtaken();
        }
    }

    private static Article follow(Publishing publishing, Article article, @Nullable Table table) throws SQLException {
        Function<String, SQLException> changed = how -> PublicationErrors.changed(
                article.table(), publishing.publication().name(), how);
        if (table == null) {
            throw changed.apply("it is gone");
        }
        for (Column column : article.columns()) {
            if (table.indexOf(column.name()) < 0) {
                throw changed.apply("column " + column.name() + " is gone");
            } else if (!table.column(column.name()).type().equals(column.type())) {
                throw changed.apply("column " + column.name() + " has another type");
            }
        }
        if (!article.key().isEmpty() && !Columns.rowKey(table).equals(article.key())) {
            throw changed.apply("it has another key");
        }
        List<Column> added = table.columns().stream()
                .filter(column -> article.allColumns() && !article.columnNames().contains(column.name()))
                .toList();
        if (!added.isEmpty() && publishing.merges()) {
            throw changed.apply(
                    "it has the new column " + added.get(0).name() + ", which merge subscribers cannot gain");
        }
        return article.withColumns(
                Stream.concat(article.columns().stream(), added.stream()).toList());
    }
}
