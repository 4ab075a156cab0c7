package dev.atoll.error;

import dev.atoll.catalog.TableName;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** Errors about lost sites, and about giving a site another address. */
public final class FailoverErrors {
    private static final int MOST_NAMED = 5;

    private FailoverErrors() {}

    /** Each fragment is given as {@code f1 of orders}. */
    public static SQLException noCopy(String site, List<String> fragments, SQLException cause) {
        return new SiteDownException(
                site,
                "The statement needs site %s, for fragment %s. %s".formatted(site, some(fragments), cause.getMessage()),
                cause);
    }

    public static SQLException replaced(String site, SQLException cause) {
        return new SiteDownException(
                site, String.valueOf(CatalogErrors.replaced(site).getMessage()), cause);
    }

    public static SQLException noLease(Collection<String> down, List<String> fragments, SQLException cause) {
        String site = down.stream().findFirst().orElse("NAME");
        return new SiteDownException(
                site,
                ("Fragment %s has copies at several sites, and without a majority of the voting sites nobody can tell"
                                + " which are current. Bring back site %s, or if it is lost, run ALTER SITE %s FAILOVER")
                        .formatted(some(fragments), down.isEmpty() ? site : String.join(" or ", down), site),
                cause);
    }

    public static SQLException unfinished(String site, SQLException cause) {
        return new SiteDownException(
                site,
                ("Site %s was declared lost, and the statement must wait until its copies are marked stale. That takes a"
                                + " majority of the sites, and an instance whose account may change the catalog")
                        .formatted(site),
                cause);
    }

    public static SQLException leaseEnded() {
        return new LeaseEndedException(
                "The transaction used copies while no majority of the sites could confirm that they are current; run it again");
    }

    public static SQLException overtaken(String site) {
        return new StaleCatalogException(
                "Site %s has been declared lost since the transaction began; run it again".formatted(site));
    }

    public static SQLException strandedChildren(TableName parent, String site) {
        return new SiteDownException(
                site,
                ("Rows of %s cannot be deleted or given other keys until its copy at site %s is current again, because"
                                + " rows that may refer to them are current only there")
                        .formatted(parent, site),
                null);
    }

    public static SQLException notTheLostSite(String site, Collection<String> absent) {
        return Errors.of(
                "55000",
                "Site %s cannot be declared lost while the voting sites %s do not answer; bring them back, or declare those lost"
                        .formatted(site, String.join(", ", absent)));
    }

    public static SQLException stateLost() {
        return new SQLRecoverableException(
                "The connection that held this session's latest settings and variables was lost; set them again",
                "08006");
    }

    public static SQLException onlySite(String site) {
        return Errors.of("55000", "Site %s is the only one, so no other can take over".formatted(site));
    }

    public static SQLException badAddress(String site, String problem) {
        return Errors.of("55000", "Site %s cannot be given this URL: %s".formatted(site, problem));
    }

    private static String some(List<String> fragments) {
        return fragments.stream().limit(MOST_NAMED).collect(Collectors.joining(" or "))
                + (fragments.size() > MOST_NAMED ? " or others" : "");
    }
}
