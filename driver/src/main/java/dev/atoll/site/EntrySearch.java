package dev.atoll.site;

import dev.atoll.dialect.JdbcUrl;
import dev.atoll.error.SiteErrors;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Tries the entries of a URL in turn, until one answers. */
final class EntrySearch {
    private final AtollUrl url;
    private final List<SQLException> failures = new ArrayList<>();
    private final Map<JdbcUrl, SitePool> silent = new LinkedHashMap<>();
    private final List<SitePools> answered = new ArrayList<>();

    EntrySearch(AtollUrl url) {
        this.url = url;
    }

    /** Takes an entry that is not preferred only if no other is. */
    SitePools run(Parallel.Task<SitePools, Boolean> preferred) throws SQLException {
        try {
            SitePools chosen = choose(preferred);
            answered.remove(chosen);
            silent.forEach((entry, pool) -> chosen.passOver(url.resolve(entry), pool));
            silent.clear();
            return chosen;
        } finally {
            answered.forEach(SitePools::close);
            silent.values().forEach(SitePool::close);
        }
    }

    private SitePools choose(Parallel.Task<SitePools, Boolean> preferred) throws SQLException {
        boolean alone = url.entries().size() == 1;
        for (int position = 0; position < url.entries().size(); position++) {
            try {
                SitePools pools = reach(position);
                answered.add(pools);
                if (alone || preferred.run(pools)) {
                    return pools;
                }
            } catch (SQLException e) {
                if (alone || (answered.isEmpty() && SitePool.isLoginRefused(e))) {
                    throw e;
                }
                failures.add(e);
            }
        }
        return answered.isEmpty() ? late() : answered.get(0);
    }

    /**
     * Which site an entry is cannot be known before logging in. So where a later one refuses the common login, those of
     * the single sites are tried.
     */
    private SitePools reach(int position) throws SQLException {
        JdbcUrl entry = url.entries().get(position);
        SQLException refusal = null;
        for (JdbcUrl login : position == 0 ? List.of(entry) : url.logins(entry)) {
            SitePool pool = new SitePool("entry", url.resolve(login), url.settings());
            try {
                if (position + 1 < url.entries().size()) {
                    pool.endpoint().hurry();
                }
                pool.endpoint().requireAnswer();
                return new SitePools(url, login, pool);
            } catch (SQLException e) {
                boolean refused = !pool.endpoint().isDown();
                if (refused || silent.putIfAbsent(login, pool) != null) {
                    pool.close();
                }
                if (!refused) {
                    throw e;
                }
                refusal = refusal == null ? e : refusal;
            }
        }
        throw Objects.requireNonNull(refusal);
    }

    /** An entry that was passed over for being slow is better than none. */
    private SitePools late() throws SQLException {
        for (Map.Entry<JdbcUrl, SitePool> entry : silent.entrySet()) {
            if (entry.getValue().endpoint().answersLate()) {
                SitePools pools = new SitePools(url, entry.getKey(), entry.getValue());
                silent.remove(entry.getKey());
                return pools;
            }
        }
        throw SiteErrors.noEntry(url.entries().stream().map(SiteUrls::storable).toList(), failures);
    }
}
