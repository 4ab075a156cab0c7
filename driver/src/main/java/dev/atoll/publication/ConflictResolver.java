package dev.atoll.publication;

/**
 * Settles the conflicts of a merge publication that names it in {@code ON CONFLICT CLASS}. The class needs a public
 * constructor without parameters. It may be asked about one conflict more than once, since an exchange that fails is
 * repeated. If it throws, the subscription stops and nothing of the exchange is applied.
 */
public interface ConflictResolver {
    Resolution resolve(Conflict conflict);
}
