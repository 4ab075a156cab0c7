package dev.atoll.store;

import java.util.List;

/**
 * One version of the catalog as the sites store it.
 *
 * @param complete false if it only has the difference from the version before
 * @param authors the random ids of the changes that made this version and, if it is complete, those just before it
 */
record Document(long version, boolean complete, List<String> authors, String json) {
    private static final String COMPLETE = "complete";

    String text() {
        return (complete ? COMPLETE : "change") + " " + String.join(" ", authors) + "\n" + json;
    }

    static Document parse(long version, String text) {
        int end = text.indexOf('\n');
        List<String> words = List.of(text.substring(0, Math.max(end, 0)).split(" ", -1));
        return new Document(
                version, words.get(0).equals(COMPLETE), words.subList(1, words.size()), text.substring(end + 1));
    }
}
