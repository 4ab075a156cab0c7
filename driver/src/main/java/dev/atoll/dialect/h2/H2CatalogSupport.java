package dev.atoll.dialect.h2;

import dev.atoll.catalog.ColumnType;
import dev.atoll.dialect.CatalogSupport;
import dev.atoll.dialect.Collation;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The catalog's needs on H2. */
final class H2CatalogSupport implements CatalogSupport {
    static final CatalogSupport INSTANCE = new H2CatalogSupport();

    private static final Pattern FILE = Pattern.compile("(jdbc:h2:(?:file:|retry:|async:)?)((?!\\w{2,}:)[^;]+)(.*)");
    private static final Collation EXACT = String::compareTo;
    private static final Collation IGNORING_CASE = new Collation() {
        /** Folds as {@link String#compareToIgnoreCase} does, which is what H2 calls. */
        @Override
        public byte[] key(String text) {
            StringBuilder folded = new StringBuilder(text.length());
            text.codePoints()
                    .forEach(point -> folded.appendCodePoint(Character.toLowerCase(Character.toUpperCase(point))));
            return folded.toString().getBytes(StandardCharsets.UTF_8);
        }

        @Override
        public int compare(String left, String right) {
            return left.compareToIgnoreCase(right);
        }
    };

    @Override
    public String fingerprintQuery() {
        return "SELECT COALESCE(REGEXP_REPLACE(DATABASE_PATH(), '^(\\w{2,}:)+', ''), 'mem:' || DATABASE())";
    }

    /** Two servers may use the same path, and the name of a database in memory is reported without its case. */
    @Override
    public boolean hasUniqueFingerprint(String url) {
        return file(url).isPresent();
    }

    @Override
    public Optional<Path> file(String url) {
        Matcher parts = FILE.matcher(url);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String path = parts.group(2);
        Path file = path.startsWith("~") ? Path.of(System.getProperty("user.home"), path.substring(1)) : Path.of(path);
        return Optional.of(file.toAbsolutePath().normalize());
    }

    @Override
    public boolean exists(Path file) {
        return Files.exists(Path.of(file + ".mv.db"));
    }

    @Override
    public String withFile(String url, Path file) {
        Matcher parts = FILE.matcher(url);
        return parts.matches() ? parts.group(1) + file + parts.group(3) : url;
    }

    /** The keys of a collation set with {@code SET COLLATION} depend on the version of Java. */
    @Override
    public Optional<Collation> collation(ColumnType type, Collation.Source source) {
        return type.collation() != null ? Optional.empty() : Optional.of(type.ignoresCase() ? IGNORING_CASE : EXACT);
    }
}
