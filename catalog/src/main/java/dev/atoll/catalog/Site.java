package dev.atoll.catalog;

/**
 * One database that Atoll uses.
 *
 * @param name lower case
 * @param url its JDBC URL, without credentials
 * @param incarnation random, and also stored at the site: tells it from an empty replacement or a restored dump
 */
public record Site(String name, String url, Dbms dbms, boolean voting, String incarnation) {
    public static final String HOME = "home";

    public Site withUrl(String url) {
        return new Site(name, url, dbms, voting, incarnation);
    }

    public Site withVoting(boolean voting) {
        return new Site(name, url, dbms, voting, incarnation);
    }
}
