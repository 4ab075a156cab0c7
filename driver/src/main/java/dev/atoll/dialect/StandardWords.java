package dev.atoll.dialect;

import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The words that all {@link Lexicon}s share. Each method adds one DBMS's own, given as text split at spaces. */
public final class StandardWords {
    private static final String RESERVED = """
            AND AS CASE CROSS ELSE EXCEPT FETCH FOR FROM GROUP HAVING IN INNER INTERSECT IS JOIN LEFT LIKE LIMIT NATURAL
            NOT ON OR ORDER RIGHT SELECT SET UNION USING WHEN WHERE WINDOW WITH
            """;
    private static final String AGGREGATES = """
            AVG BIT_AND BIT_OR BIT_XOR COUNT GROUPING MAX MIN STDDEV STDDEV_POP STDDEV_SAMP SUM VARIANCE VAR_POP VAR_SAMP
            """;
    private static final String DETERMINISTIC = """
            ABS ACOS ASCII ASIN ATAN ATAN2 BIT_COUNT BIT_LENGTH CEIL CEILING CHARACTER_LENGTH CHAR_LENGTH COALESCE CONCAT
            CONCAT_WS COS COT DAY DEGREES EXP EXTRACT FLOOR GREATEST LEAST LEFT LENGTH LN LOG LOG10 LOWER LPAD LTRIM MOD
            MONTH NULLIF OCTET_LENGTH PI POSITION POWER RADIANS REGEXP_LIKE REGEXP_REPLACE REGEXP_SUBSTR REPEAT REPLACE
            RIGHT ROUND RPAD RTRIM SIGN SIN SQRT SUBSTR SUBSTRING TAN TRIM UPPER YEAR
            """;
    private static final String NILADIC = """
            CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER LOCALTIME LOCALTIMESTAMP
            """;

    private StandardWords() {}

    public static Set<String> reserved(String own) {
        return of(RESERVED + own);
    }

    public static Set<String> aggregates(String own) {
        return of(AGGREGATES + own);
    }

    public static Set<String> deterministic(String own) {
        return of(DETERMINISTIC + own);
    }

    public static Set<String> niladic(String own) {
        return of(NILADIC + own);
    }

    public static Set<String> of(String words) {
        return Pattern.compile("\\s+").splitAsStream(words.strip()).collect(Collectors.toUnmodifiableSet());
    }
}
