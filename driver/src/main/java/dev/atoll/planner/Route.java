package dev.atoll.planner;

import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.Site;
import java.util.List;

/**
 * Where a statement can run as the user wrote it.
 *
 * @param fragments one for each of the statement's scans, each with a current copy at the site
 */
public record Route(Site site, List<Fragment> fragments) {}
