package dev.atoll.dialect.mysql;

import dev.atoll.dialect.Collation;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A collation whose keys are MySQL's own {@code WEIGHT_STRING}s, cached. */
final class MySqlCollation implements Collation {
    /** Collations with one level and no contractions in ASCII: there, a text weighs what its characters do. */
    private static final Pattern PIECEWISE = Pattern.compile(
            "latin1_swedish_ci|(utf8mb[34]|latin1|ascii)_(bin|general_ci|unicode_ci|unicode_520_ci|0900_ai_ci|0900_bin)");

    private static final char LAST_PRINTABLE = '~';
    private static final int BATCH_TEXTS = 500;
    private static final int BATCH_CHARACTERS = 100_000;
    private static final long CACHE_BYTES = 16 << 20;
    private static final int ENTRY_BYTES = 100;

    private final String weightOfParameter;
    private final Source source;
    private final List<byte[]> printable;
    private final boolean piecewise;
    private final boolean pads;
    private final Map<String, byte[]> cache = new ConcurrentHashMap<>();
    private final AtomicLong cachedBytes = new AtomicLong();

    MySqlCollation(String characterSet, String name, boolean pads, Source source) throws SQLException {
        this.weightOfParameter = "WEIGHT_STRING(CONVERT(CONVERT(? USING utf8mb4) USING `%s`) COLLATE `%s`) w"
                .formatted(characterSet, name);
        this.source = source;
        this.pads = pads;
        piecewise = PIECEWISE.matcher(name).matches();
        printable = weights(IntStream.rangeClosed(' ', piecewise ? LAST_PRINTABLE : ' ')
                .mapToObj(Character::toString)
                .toList());
    }

    @Override
    public byte[] key(String text) throws SQLException {
        if (isLocal(text)) {
            ByteArrayOutputStream weight = new ByteArrayOutputStream(2 * text.length());
            for (int i = 0; i < text.length(); i++) {
                weight.writeBytes(printable.get(text.charAt(i) - ' '));
            }
            return unpadded(weight.toByteArray());
        }
        byte[] key = cache.get(text);
        if (key == null) {
            makeRoom();
            key = fetch(List.of(text)).get(0);
        }
        return key;
    }

    @Override
    public void prefetch(Collection<String> texts) throws SQLException {
        makeRoom();
        List<String> batch = new ArrayList<>();
        int characters = 0;
        for (String text : new HashSet<>(texts)) {
            if (!isLocal(text) && !cache.containsKey(text)) {
                batch.add(text);
                characters += text.length();
            }
            if (batch.size() == BATCH_TEXTS || characters >= BATCH_CHARACTERS) {
                fetch(batch);
                batch.clear();
                characters = 0;
            }
        }
        if (!batch.isEmpty()) {
            fetch(batch);
        }
    }

    @Override
    public int compare(String left, String right) throws SQLException {
        byte[] a = key(left);
        byte[] b = key(right);
        int length = Math.max(a.length, b.length) + printable.get(0).length;
        return pads ? Arrays.compareUnsigned(padded(a, length), padded(b, length)) : Arrays.compareUnsigned(a, b);
    }

    private boolean isLocal(String text) {
        return piecewise && text.chars().allMatch(unit -> unit >= ' ' && unit <= LAST_PRINTABLE);
    }

    /** All at once, and only before a fetch: evicting one by one could drop what was just prefetched. */
    private void makeRoom() {
        if (cachedBytes.get() > CACHE_BYTES) {
            cachedBytes.set(0);
            cache.clear();
        }
    }

    private List<byte[]> fetch(List<String> texts) throws SQLException {
        List<byte[]> keys = weights(texts).stream().map(this::unpadded).toList();
        for (int i = 0; i < texts.size(); i++) {
            cache.put(texts.get(i), keys.get(i));
            cachedBytes.addAndGet(ENTRY_BYTES + 2L * texts.get(i).length() + keys.get(i).length);
        }
        return keys;
    }

    /** The texts travel as bytes, so that the connection's character set cannot change them. */
    private List<byte[]> weights(List<String> texts) throws SQLException {
        String query = "SELECT " + String.join(", ", Collections.nCopies(texts.size(), weightOfParameter));
        List<byte[]> parameters = texts.stream()
                .map(text -> text.getBytes(StandardCharsets.UTF_8))
                .toList();
        return source.row(query, parameters).stream().map(byte[].class::cast).toList();
    }

    /** Strips weights, not spaces: other characters may weigh as much as a space, or nothing. */
    private byte[] unpadded(byte[] weight) {
        byte[] space = printable.get(0);
        int end = weight.length;
        while (pads && end >= space.length && Arrays.equals(weight, end - space.length, end, space, 0, space.length)) {
            end -= space.length;
        }
        return Arrays.copyOf(weight, end);
    }

    private byte[] padded(byte[] key, int length) {
        byte[] space = printable.get(0);
        byte[] result = Arrays.copyOf(key, length);
        for (int i = key.length; i < length; i++) {
            result[i] = space[(i - key.length) % space.length];
        }
        return result;
    }
}
