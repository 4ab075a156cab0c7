package dev.atoll.transaction;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** The marker rows of one site, as one reading saw them. */
record Markers(Map<Long, Row> bySlot) {
    /** One slot's row; {@code peers} is by the other site's tag. */
    record Row(long sequence, Map<String, Long> peers) {}

    /** A transaction that one site shows and another does not, although it wrote at both. */
    record Lag(SiteState ahead, SiteState behind, long slot, long sequence) {}

    static final Row NONE = new Row(-1, Map.of());

    /** Reads and closes the result of {@link MarkerTable#select}. */
    static Markers read(ResultSet rows) throws SQLException {
        try (rows) {
            Map<Long, Row> bySlot = new HashMap<>();
            while (rows.next()) {
                Map<String, Long> peers = new HashMap<>();
                for (String peer : rows.getString(3).split(" ", -1)) {
                    int colon = peer.indexOf(':');
                    if (colon > 0) {
                        peers.put(peer.substring(0, colon), Long.valueOf(peer.substring(colon + 1)));
                    }
                }
                bySlot.put(rows.getLong(1), new Row(rows.getLong(2), peers));
            }
            return new Markers(bySlot);
        }
    }

    static String format(Map<String, Long> peers) {
        StringJoiner text = new StringJoiner(" ");
        peers.forEach((tag, sequence) -> text.add(tag + ":" + sequence));
        return text.toString();
    }

    Row row(long slot) {
        return bySlot.getOrDefault(slot, NONE);
    }

    /**
     * Where the readings disagree; none if every transaction shows at all of these sites that it wrote, or at none. A
     * slot's transactions run one after the other, so two sites that agree on its last agree on all before.
     */
    static List<Lag> lags(Map<SiteState, Markers> readings) {
        Map<String, SiteState> byTag = new HashMap<>();
        readings.keySet().forEach(site -> byTag.put(site.tag(), site));
        List<Lag> lags = new ArrayList<>();
        readings.forEach((site, markers) -> markers.bySlot.forEach((slot, row) -> row.peers.forEach((tag, sequence) -> {
            SiteState peer = byTag.get(tag);
            Markers there = peer == null ? null : readings.get(peer);
            if (peer != null && there != null && there.row(slot).peers.getOrDefault(site.tag(), 0L) < sequence) {
                lags.add(new Lag(site, peer, slot, sequence));
            }
        })));
        return lags;
    }

    /** Whether no transaction that also wrote at one of these sites lies between the two readings. */
    boolean sameFor(Collection<SiteState> sites, Markers later) {
        return Stream.concat(bySlot.keySet().stream(), later.bySlot.keySet().stream())
                .allMatch(slot -> sites.stream()
                        .allMatch(site -> Objects.equals(
                                row(slot).peers.get(site.tag()),
                                later.row(slot).peers.get(site.tag()))));
    }
}
