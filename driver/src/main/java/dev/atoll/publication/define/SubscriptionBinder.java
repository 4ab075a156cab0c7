package dev.atoll.publication.define;

import dev.atoll.admin.PlainTables;
import dev.atoll.catalog.Article;
import dev.atoll.catalog.Publication;
import dev.atoll.catalog.Subscription;
import dev.atoll.catalog.TableName;
import dev.atoll.error.PublicationErrors;
import dev.atoll.publication.flow.Publishing;
import dev.atoll.publication.state.Books;
import dev.atoll.sql.PublicationSyntax.CreateSubscription;
import dev.atoll.sql.PublicationSyntax.TableClause;
import dev.atoll.sql.SiteNames;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Makes a subscription of a statement, or refuses it. Changes nothing. */
final class SubscriptionBinder {
    private SubscriptionBinder() {}

    static Subscription bind(Publishing publishing, PlainTables globalNames, CreateSubscription command)
            throws SQLException {
        String site = PublicationBinder.requireSite(publishing.catalog(), command.site());
        Publication publication = publishing.publication();
        if (publication.capturesChanges() && command.periodSeconds() >= publication.retentionSeconds()) {
            throw PublicationErrors.tooRare(publication.name(), publication.retentionSeconds());
        }
        List<Article> articles = publication.articles();
        Map<Integer, Subscription.Selection> selections = new TreeMap<>();
        for (TableClause clause : command.tables()) {
            int number = find(publishing, globalNames, clause.table());
            Article article = articles.get(number);
            List<String> columns = clause.columns().isEmpty()
                    ? List.of()
                    : Filters.columns(
                            clause.columns(),
                            publishing.catalog().dialect(),
                            publishing.dialect().dbms(),
                            article.table(),
                            article.columnNames(),
                            publishing.publication().capturesChanges() ? article.key() : List.of());
            Filters.check(publishing, article, clause.predicate());
            if (selections.put(number, new Subscription.Selection(number, columns, clause.predicate())) != null) {
                throw PublicationErrors.badArticle(article.table(), "the subscription lists it twice");
            }
        }
        for (int number = 0; command.tables().isEmpty() && number < articles.size(); number++) {
            selections.put(number, new Subscription.Selection(number, List.of(), null));
        }
        return new Subscription(
                command.name(),
                Books.newId(),
                site,
                command.push(),
                command.priority(),
                command.periodSeconds(),
                List.copyOf(selections.values()));
    }

    /** An article goes by the name of its table, or else by the one that it has at subscribers. */
    private static int find(Publishing publishing, PlainTables globalNames, List<String> written) throws SQLException {
        Publication publication = publishing.publication();
        List<TableName> tables =
                publication.articles().stream().map(Article::table).toList();
        List<TableName> meant = publication.site() == null
                ? List.of(globalNames.resolve(written))
                : PublicationBinder.localNames(publishing, written);
        int byTarget =
                publication.articles().stream().map(Article::target).toList().indexOf(SiteNames.of(written));
        return IntStream.concat(meant.stream().mapToInt(tables::indexOf), IntStream.of(byTarget))
                .filter(number -> number >= 0)
                .findFirst()
                .orElseThrow(() -> PublicationErrors.unknown(
                        "article of " + publication.name() + " named",
                        String.join(".", written),
                        tables.stream().map(TableName::toString).toList()));
    }
}
