package dev.atoll.catalog;

import com.google.gson.JsonObject;

/** The stored form of a publication and its subscriptions. */
final class PublicationJson {
    private PublicationJson() {}

    static JsonObject write(Publication publication) {
        JsonObject json = new JsonObject();
        json.addProperty("id", publication.id());
        json.addProperty("type", publication.type().name());
        Json.addIfPresent(json, "site", publication.site());
        json.addProperty("distributor", publication.distributor());
        json.add("articles", Json.array(publication.articles(), PublicationJson::write));
        json.addProperty("policy", publication.policy().name());
        Json.addIfPresent(json, "resolver", publication.resolver());
        json.addProperty("retentionSeconds", publication.retentionSeconds());
        json.add("subscriptions", Json.array(publication.subscriptions(), PublicationJson::write));
        return json;
    }

    static Publication read(String name, JsonObject json) {
        return new Publication(
                name,
                Json.string(json, "id"),
                Publication.Type.valueOf(Json.string(json, "type")),
                Json.optional(json, "site"),
                Json.string(json, "distributor"),
                Json.list(json, "articles", PublicationJson::article),
                Publication.Policy.valueOf(Json.string(json, "policy")),
                Json.optional(json, "resolver"),
                Json.get(json, "retentionSeconds").getAsLong(),
                Json.list(json, "subscriptions", PublicationJson::subscription));
    }

    private static JsonObject write(Article article) {
        JsonObject json = Json.object("table", Json.name(article.table()));
        json.add("columns", Json.array(article.columns(), TableJson::write));
        json.addProperty("allColumns", article.allColumns());
        json.add("key", Json.strings(article.key()));
        Json.addIfPresent(json, "predicate", article.predicate());
        json.add("target", Json.name(article.target()));
        return json;
    }

    private static Article article(JsonObject json) {
        return new Article(
                Json.name(Json.get(json, "table")),
                Json.list(json, "columns", TableJson::column),
                Json.flag(json, "allColumns"),
                Json.strings(json, "key"),
                Json.optional(json, "predicate"),
                Json.name(Json.get(json, "target")));
    }

    private static JsonObject write(Subscription subscription) {
        JsonObject json = new JsonObject();
        json.addProperty("name", subscription.name());
        json.addProperty("id", subscription.id());
        json.addProperty("site", subscription.site());
        json.addProperty("push", subscription.push());
        json.addProperty("priority", subscription.priority());
        json.addProperty("periodSeconds", subscription.periodSeconds());
        json.add("selections", Json.array(subscription.selections(), PublicationJson::write));
        return json;
    }

    private static Subscription subscription(JsonObject json) {
        return new Subscription(
                Json.string(json, "name"),
                Json.string(json, "id"),
                Json.string(json, "site"),
                Json.flag(json, "push"),
                Json.get(json, "priority").getAsInt(),
                Json.get(json, "periodSeconds").getAsLong(),
                Json.list(json, "selections", PublicationJson::selection));
    }

    private static JsonObject write(Subscription.Selection selection) {
        JsonObject json = Json.object("columns", Json.strings(selection.columns()));
        json.addProperty("article", selection.article());
        Json.addIfPresent(json, "predicate", selection.predicate());
        return json;
    }

    private static Subscription.Selection selection(JsonObject json) {
        return new Subscription.Selection(
                Json.get(json, "article").getAsInt(), Json.strings(json, "columns"), Json.optional(json, "predicate"));
    }
}
