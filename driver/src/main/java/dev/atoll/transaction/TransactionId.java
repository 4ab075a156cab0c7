package dev.atoll.transaction;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Site;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The xid of a transaction that commits at several sites. It says where the decision is, so any instance can settle it.
 * The text form is stored at the sites.
 *
 * @param database the tag of the database, so that no other database's branch is ever touched
 * @param commitPoint the tag of the site that decides; a replacement for that site has another
 * @param slot with {@code sequence}, the marker that stands for the decision there
 */
record TransactionId(String database, String commitPoint, long slot, long sequence) {
    private static final Pattern BRANCH =
            Pattern.compile("atoll-(\\w{8})-(\\w{7})-([0-9a-z]{1,12})-(\\d{1,16})\\.(\\w{7})");

    static String tag(Site site) {
        return digest(site.name() + " " + site.incarnation(), 7);
    }

    static String tag(Catalog catalog) {
        return digest(catalog.databaseId(), 8);
    }

    private static String digest(String text, int length) {
        UUID hash = UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8));
        String digits = Long.toUnsignedString(hash.getLeastSignificantBits(), Character.MAX_RADIX);
        return digits.substring(digits.length() - length);
    }

    /** Empty unless the name is of one of this database's branches at this site. Sites may share a server's list. */
    static Optional<TransactionId> ofBranch(String name, String database, SiteState site) {
        Matcher parts = BRANCH.matcher(name);
        if (!parts.matches()
                || !parts.group(1).equals(database)
                || !parts.group(5).equals(site.tag())) {
            return Optional.empty();
        }
        return Optional.of(new TransactionId(
                database,
                parts.group(2),
                Long.parseLong(parts.group(3), Character.MAX_RADIX),
                Long.parseLong(parts.group(4))));
    }

    /** At most 64 characters, which is MySQL's limit. */
    String branchAt(SiteState site) {
        return this + "." + site.tag();
    }

    @Override
    public String toString() {
        return "atoll-" + database + "-" + commitPoint + "-" + Long.toString(slot, Character.MAX_RADIX) + "-"
                + sequence;
    }
}
