package dev.atoll.admin.move;

import dev.atoll.catalog.Placement;
import dev.atoll.catalog.Table;
import dev.atoll.catalog.TableName;
import dev.atoll.replication.TableReader;

/**
 * One state of the old tables, to which a move brings the new ones.
 *
 * @param placement of a catalog that has the old tables under the names that they have now
 */
record Round(Placement placement, SiteSnapshots snapshots) {
    Table table(TableName name) {
        return placement.catalog().table(name);
    }

    TableReader reader(Table table) {
        return new TableReader(placement, table, snapshots);
    }
}
