-- One statement a line; <NL> is a line break. Each is tried on every DBMS, and must be valid on at least one.
-- A question mark is bound to 2. Atoll must refuse to parse a line that starts with "!", and rename its tables all the same.

-- Names and stars
SELECT * FROM crate
select ID, Kg from crate c where C.id > 2
SELECT c.*, f.region FROM crate c, farm f WHERE f.name = c.farm
SELECT crate.*, crate.id FROM crate
SELECT *, id AS id FROM crate ORDER BY 1
SELECT public.crate.id, public.crate.* FROM public.crate
SELECT public.crate.id FROM public.crate WHERE EXISTS (SELECT 1 FROM public.crate WHERE crate.id = 1 AND public.crate.kg = 10)
SELECT "Odd Name", "select" FROM odd
SELECT `Odd Name`, `select`, odd.select FROM odd
SELECT `id`, `KG` FROM `crate`
SELECT start, top, low, high, sample, format, filter, next, public, zone FROM words WHERE top > low - high ORDER BY start
SELECT w.start + w.top next, zone format FROM words w
SELECT id 'one', kg AS "two", grade AS 'three' FROM crate
SELECT id AS from, kg AS order FROM crate
SELECT * EXCEPT (kg, grade) FROM crate
SELECT 1 FROM DUAL WHERE EXISTS (SELECT 1 FROM crate)
SELECT 1, 'a', NULL, TRUE, -1.50, .5, 1e3, 12345678901234567890123
SELECT FALSE WHERE 1 = 1
TABLE farm
TABLE farm ORDER BY name DESC LIMIT 2
SELECT id FROM crate;

-- Comments, strings and escapes
SELECT id FROM crate<NL><NL><NL>WHERE id = 1
SELECT kg<NL>/<NL>2 AS half, id<NL>go<NL>FROM crate
SELECT id /* ? ' */ FROM crate -- ? "<NL>WHERE id = ?
SELECT id FROM crate /* a /* nested */ comment */ WHERE id = 1
SELECT id FROM crate # where id = 9<NL>WHERE id = 1
SELECT id FROM crate // where id = 9<NL>WHERE id = 1
SELECT id FROM crate WHERE id = 3--1<NL>
SELECT id FROM crate /*!50100 WHERE id = 1 */
SELECT /*+ NO_INDEX(crate) */ id FROM crate
SELECT 'it''s', 'a\\b', '', '--', '/*', '?' FROM farm WHERE name <> 'x;y'
SELECT 'it\'s', "say ""hi""", "a\"b" FROM farm
SELECT E'it\'s\n', U&'\00e9', U&'!00e9' UESCAPE '!' FROM farm
SELECT $$it's ?$$ FROM farm WHERE name = $$elm$$
SELECT $tag$a $$ b$tag$ FROM farm
SELECT 'a'<NL>'b' AS ab FROM farm WHERE name = 'e'<NL>'lm'
SELECT X'0A', N'text' FROM farm
SELECT 0x41, b'01', 0b11, _utf8mb4'x' COLLATE utf8mb4_bin, _binary 'y' FROM farm
SELECT 1_000, 5L FROM farm
SELECT id FROM event WHERE happened >= {d '2024-01-01'} AND stamp < {ts '2024-06-01 00:00:00'}
SELECT {fn UCASE(name)} AS u, {fn CONCAT(name, region)} AS c FROM farm WHERE name LIKE 'e%' {escape '!'}
SELECT c.id, f.region FROM {oj crate c LEFT OUTER JOIN farm f ON f.name = c.farm}

-- Operators
SELECT - - kg, - + kg, + - + 1, -kg * -grade, kg - -1, -(kg - 1), kg - (grade - 1), kg / (2 * 5), kg % 3 * 2 FROM crate
SELECT -2147483648, - 9223372036854775808, 1 - 2 - 3, 2 * (3 + 4) FROM farm
SELECT CASE -kg WHEN -10 THEN 1 WHEN - - 7 THEN 2 END, CASE WHEN kg > 10 AND grade < 3 OR id = 1 THEN 'a' ELSE 'b' END FROM crate
SELECT CASE kg WHEN 10, 25 THEN 1 ELSE 0 END FROM crate
SELECT id FROM crate WHERE kg = grade IS NULL
SELECT id FROM crate WHERE (kg = 10) = (grade = 1)
SELECT id, kg > 10 = TRUE, kg IS NULL IS NULL FROM crate
SELECT id FROM crate WHERE NOT kg = 10 AND NOT NOT grade = 2 OR NOT (id > 2 OR id < 2)
SELECT id FROM crate WHERE (kg = 10 OR kg = 40) AND (grade = 1 OR NOT (grade = 3 AND id = 3))
SELECT id FROM crate WHERE kg BETWEEN 5 + 5 AND 30 AND id NOT BETWEEN 2 AND 4 OR kg != 7 AND id = 6
SELECT id FROM crate WHERE kg BETWEEN SYMMETRIC 30 AND 10
SELECT id FROM crate WHERE id IN (1, 2, -3) AND kg NOT IN (40) OR id + 1 IN (kg, 9)
SELECT id FROM crate WHERE id IN (1, 2) IS TRUE
SELECT id FROM crate WHERE (id, kg) IN ((1, 10), (3, 40)) OR (id, kg) > (6, 45)
SELECT id FROM crate WHERE ROW(id, kg) = ROW(1, 10)
SELECT id FROM crate WHERE grade IS NOT DISTINCT FROM NULL OR kg IS DISTINCT FROM 10
SELECT kg IS DISTINCT FROM 10 AS differs, id = 3 AS third FROM crate
SELECT id FROM crate WHERE grade <=> NULL
SELECT id FROM crate WHERE grade ISNULL OR farm NOTNULL AND id = 1
SELECT id FROM crate WHERE (grade > 1) IS NOT FALSE AND (kg > 1) IS NOT UNKNOWN
SELECT id FROM crate WHERE id = 1 || id = 2 && kg = 40
SELECT id FROM crate WHERE id = 1 OR id < 4 XOR kg = 10 AND ! (grade = 2)
SELECT name || region || 1 + 2 FROM farm
SELECT name FROM farm WHERE name || region = 'elmnorth' OR name LIKE 'f' || '%'
SELECT kg DIV 3, kg MOD 3, kg ^ 2 * 2, kg << 1 + 1, kg & 6 | 1, ~kg + 1 FROM crate
SELECT kg ^ 2 * 2, -2 ^ 2, kg # 3, ~kg + 1, @ -kg, |/ kg, kg << 1 + 1 FROM crate WHERE id=-1 OR id>+1
SELECT name FROM farm WHERE name LIKE 'e!%' ESCAPE '!' OR name NOT LIKE '%a%' AND region LIKE CONCAT('n', '%')
SELECT name FROM farm WHERE name ILIKE 'E%' OR name ~ 'f.r' OR name !~* '^[a-x]'
SELECT name FROM farm WHERE name REGEXP '^e' OR name NOT REGEXP '[a-x]$'
SELECT name FROM farm WHERE name RLIKE '^e' OR name SOUNDS LIKE 'fur' OR BINARY name = 'OAK'
SELECT name FROM farm WHERE name SIMILAR TO 'e%' OR name NOT SIMILAR TO '%(k|r|m)' ESCAPE '#'
SELECT name FROM farm WHERE name OPERATOR(pg_catalog.=) 'elm' ORDER BY name COLLATE "C"
SELECT name FROM farm WHERE name COLLATE utf8mb4_bin = 'elm' ORDER BY region COLLATE utf8mb4_bin
SELECT kg::varchar(3), -1::int, -kg::double precision / 3, (kg + 1)::numeric(5,1), '1'::character varying FROM crate
SELECT stamp::timestamp(0) without time zone, '{1,2}'::int[], ('{1,2}'::int[])[1], happened::text h FROM event
SELECT ARRAY[id, kg], CARDINALITY(ARRAY[ARRAY[1, 2], ARRAY[3, kg]]), (ARRAY[id, kg])[2] FROM crate WHERE id = ANY (ARRAY[1, 2, ?])
SELECT (ARRAY[id, kg, 3])[1:2], ARRAY[[1], [2]], ARRAY[]::int[], ARRAY(SELECT id FROM slip ORDER BY id) FROM crate
SELECT name FROM farm WHERE name LIKE ANY (ARRAY['e%', 'f%']) AND name <> ALL ('{fir}')
SELECT doc->'$.a', doc->>'$.b' COLLATE utf8mb4_bin, 1 MEMBER OF (doc->'$.c') FROM event WHERE doc->>'$.a' = '1'
SELECT doc->'a', doc->>'b', doc#>>'{c,0}' FROM event WHERE doc::jsonb @> '{"a": 1}' AND doc::jsonb ?? 'a' AND id < ?
SELECT id FROM event WHERE doc IS JSON OBJECT AND id IS OF (INT)

-- Functions
SELECT CAST(kg AS DECIMAL(6, 2)), CAST(kg + 1 AS CHAR(5)), COALESCE(grade, kg, 0), NULLIF(kg, 10), ABS(-kg) FROM crate
SELECT CAST(kg AS UNSIGNED INTEGER), CONVERT(kg, CHAR(4)), CONVERT(farm USING latin1), CHAR(65 USING ascii) FROM crate
SELECT CAST(kg AS DOUBLE PRECISION), CAST(NULL AS TIMESTAMP WITH TIME ZONE) FROM crate
SELECT TRIM(name), TRIM(LEADING 'e' FROM name), TRIM(BOTH FROM name), TRIM('m' FROM name), LEFT(name, 1), RIGHT(name, 1) FROM farm
SELECT SUBSTRING(name FROM 2 FOR 1), SUBSTRING(name, 2), POSITION('l' IN name), POSITION('l' IN (name)), REPLACE(name, 'e', 'x') FROM farm
SELECT OVERLAY(name PLACING 'x' FROM 2), NORMALIZE(name, NFC), pg_catalog.upper(name), make_interval(days => 2) FROM farm
SELECT IF(kg > 10, 'a', 'b'), INSERT(farm, 1, 1, 'x'), MOD(kg, 3), INTERVAL(kg, 10, 30), ISNULL(grade) FROM crate
SELECT EXTRACT(YEAR FROM happened), EXTRACT(HOUR FROM stamp), DATE '2024-01-01', TIMESTAMP '2024-01-01 10:00:00', TIME '10:00:00' FROM event
SELECT id FROM event WHERE happened = DATE '2024-03-01' OR stamp BETWEEN TIMESTAMP '2023-01-01 00:00:00' AND TIMESTAMP '2023-12-31 23:59:59.5'
SELECT happened + INTERVAL '1' DAY, happened - INTERVAL '1' MONTH d FROM event WHERE happened + INTERVAL '1' YEAR > DATE '2025-01-01'
SELECT happened + INTERVAL id + 1 DAY, INTERVAL 1 DAY + happened, DATE_ADD(happened, INTERVAL (id) WEEK), stamp - INTERVAL ? HOUR FROM event
SELECT happened + INTERVAL '1 day 2 hours', INTERVAL '1-2' YEAR TO MONTH, id * INTERVAL '1 day', int4 '5', double precision '1.5' FROM event
SELECT (stamp - TIMESTAMP '2020-01-01 00:00:00') DAY(5) TO SECOND, happened + INTERVAL -'1' DAY FROM event
SELECT TIMESTAMPDIFF(DAY, happened, stamp), TIMESTAMPADD(MONTH, id, stamp) FROM event
SELECT DATEADD(DAY, id, happened), DATEDIFF(MONTH, happened, stamp), DATE_TRUNC(YEAR, stamp), DATE_TRUNC('DAY', stamp) FROM event
SELECT DATEDIFF(stamp, happened), DATE(stamp), TIME(stamp), YEAR(stamp), GET_FORMAT(DATE, 'EUR') FROM event
SELECT stamp AT TIME ZONE 'UTC', TIMESTAMP WITH TIME ZONE '2024-01-01 00:00:00+02' FROM event
SELECT (happened, happened + 1) OVERLAPS (DATE '2024-01-01', DATE '2025-01-01') FROM event
SELECT id FROM event WHERE happened < CURRENT_DATE AND stamp < CURRENT_TIMESTAMP(3) AND stamp < NOW() AND CURRENT_USER IS NOT NULL
SELECT JSON_OBJECT('a', id), JSON_ARRAY(id, kg), JSON_VALUE('{"a": 1}', '$.a' RETURNING DECIMAL(4,2) DEFAULT '0' ON EMPTY) FROM crate
SELECT JSON_OBJECT('a': id, KEY 'b' VALUE grade ABSENT ON NULL), JSON_ARRAY(id, grade NULL ON NULL) FROM crate
SELECT id, @unset, @@version_comment FROM crate
SELECT ROWNUM, ROWNUM() FROM crate

-- Aggregates and grouping
SELECT COUNT(*), COUNT(ALL grade), COUNT(DISTINCT kg), SUM(kg) / COUNT(*), MAX(DISTINCT kg + 1) FROM crate
SELECT COUNT(DISTINCT kg, grade), GROUP_CONCAT(DISTINCT farm ORDER BY farm DESC, kg SEPARATOR '; ') FROM crate
SELECT STRING_AGG(farm, ',' ORDER BY id DESC), ARRAY_AGG(id ORDER BY grade NULLS FIRST, id), SUM(kg) FILTER (WHERE grade > 1 OR id = 1) FROM crate
SELECT PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY kg), EVERY(kg > 1), RANK(10) WITHIN GROUP (ORDER BY kg) FROM crate
SELECT LISTAGG(farm, ',' ON OVERFLOW ERROR) WITHIN GROUP (ORDER BY id), ANY(kg > 1) FROM crate
SELECT farm, SUM(kg) FROM crate GROUP BY 1 ORDER BY 2 DESC, 1
SELECT COUNT(*) FROM crate GROUP BY 1
SELECT 5, COUNT(*) FROM crate GROUP BY 1 ORDER BY 1
SELECT 'x' AS tag, 3 AS n, COUNT(*) FROM crate GROUP BY tag, n ORDER BY n, tag
SELECT kg / 20 AS band, COUNT(*) FROM crate GROUP BY band ORDER BY band
SELECT FLOOR(kg / ?) AS band, COUNT(*) FROM crate GROUP BY band ORDER BY band DESC
SELECT FLOOR(kg / 20) AS kg, COUNT(*) FROM crate GROUP BY kg
SELECT FLOOR(kg / 20) AS band, COUNT(*) n FROM crate GROUP BY band HAVING band > 0 AND n > 0 ORDER BY -band
SELECT farm, SUM(kg) AS total FROM crate GROUP BY farm HAVING total > 50 ORDER BY total + 1
SELECT farm, SUM(kg) AS kg FROM crate GROUP BY farm HAVING kg > 50 AND SUM(kg) < 60
SELECT kg + 100 AS kg FROM crate GROUP BY crate.kg HAVING kg > 20
SELECT kg * 2 AS twice FROM crate HAVING twice > 30
SELECT id, (SELECT COUNT(*) FROM slip WHERE crate_id = crate.id) AS n FROM crate HAVING n > 0 ORDER BY n, id
SELECT DISTINCT kg + 1 AS more FROM crate ORDER BY -more
SELECT farm, grade, SUM(kg), GROUPING(farm) FROM crate GROUP BY farm, grade WITH ROLLUP
SELECT farm AS f, grade, SUM(kg), GROUPING(farm, grade) FROM crate GROUP BY ROLLUP (f, 2)
SELECT farm, grade, SUM(kg) FROM crate GROUP BY GROUPING SETS ((farm, grade), farm, (), CUBE (grade)), kg
SELECT COUNT(*) FROM crate GROUP BY ()
SELECT farm, grade FROM crate GROUP BY (farm, grade)
SELECT (kg + 1) * 2 FROM crate GROUP BY (kg + 1) * 2, (id)
SELECT SUM(kg) FROM crate HAVING COUNT(*) > 1
SELECT (SELECT SUM(crate.kg) FROM farm WHERE name = 'elm') AS total FROM crate

-- Windows
SELECT id, ROW_NUMBER() OVER (PARTITION BY farm, grade ORDER BY kg DESC, id), COUNT(*) OVER () FROM crate
SELECT id, SUM(kg) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND ? FOLLOWING), LAG(kg, 1, 0) OVER (ORDER BY id) FROM crate
SELECT id, SUM(kg) OVER (ORDER BY kg GROUPS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW EXCLUDE TIES) FROM crate
SELECT id, COUNT(*) OVER (ORDER BY stamp RANGE INTERVAL '1' DAY PRECEDING) FROM event
SELECT id, SUM(kg) OVER w, SUM(kg) OVER (w ORDER BY id), RANK() OVER v FROM crate WINDOW w AS (PARTITION BY farm), v AS (w ORDER BY kg) ORDER BY RANK() OVER v, id
SELECT farm, SUM(SUM(kg)) OVER (ORDER BY MIN(id)) FROM crate GROUP BY farm
SELECT id, NTH_VALUE(kg, 2) FROM FIRST RESPECT NULLS OVER (ORDER BY id) FROM crate
SELECT id, COUNT(*) FILTER (WHERE kg > 10) OVER (ORDER BY id) FROM crate
SELECT id, ROW_NUMBER() OVER (PARTITION BY farm ORDER BY id) AS n FROM crate QUALIFY n = 1

-- Order and limits
SELECT id AS kg, kg AS id FROM crate ORDER BY kg DESC
SELECT kg AS id FROM crate ORDER BY crate.id DESC
SELECT kg AS id FROM crate ORDER BY id + 0, crate.id
SELECT kg AS id FROM crate ORDER BY (id) DESC
SELECT id, kg FROM crate ORDER BY (2) DESC, 1
SELECT kg::text FROM crate ORDER BY kg
SELECT CASE WHEN id = 1 THEN 99 ELSE kg END FROM crate ORDER BY kg
SELECT COUNT(*) FROM crate GROUP BY farm ORDER BY count
SELECT id FROM crate ORDER BY grade DESC NULLS LAST, farm NULLS FIRST, id
SELECT id FROM crate ORDER BY NULL, id
SELECT id FROM crate ORDER BY id LIMIT 3 OFFSET ?
SELECT id FROM crate ORDER BY id LIMIT ?, 3
SELECT id FROM crate ORDER BY id OFFSET 5
SELECT id FROM crate ORDER BY id OFFSET 5 LIMIT ALL
SELECT id FROM crate ORDER BY id OFFSET 1 ROW FETCH NEXT ? ROWS ONLY
SELECT kg FROM crate ORDER BY kg OFFSET 1 ROWS FETCH FIRST ROW WITH TIES
SELECT id FROM crate ORDER BY id LIMIT 1 + (SELECT COUNT(*) FROM farm)
SELECT TOP 2 id FROM crate ORDER BY id DESC
SELECT TOP (2) WITH TIES kg FROM crate ORDER BY kg
SELECT DISTINCT ON (farm) farm, id FROM crate ORDER BY farm, kg DESC, id
SELECT DISTINCT ON (band) kg / ? AS band, id FROM crate ORDER BY band, id
SELECT DISTINCTROW SQL_NO_CACHE STRAIGHT_JOIN farm FROM crate USE INDEX (PRIMARY) IGNORE KEY FOR ORDER BY (PRIMARY)
SELECT id FROM crate WHERE id = 1 FOR UPDATE
SELECT id FROM crate ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED
SELECT id FROM crate JOIN farm f ON f.name = farm FOR SHARE OF crate, f NOWAIT
SELECT id FROM crate c ORDER BY id FOR NO KEY UPDATE OF c LIMIT 1
SELECT id FROM crate LOCK IN SHARE MODE
SELECT id FROM crate c FOR UPDATE OF c.id WAIT 1

-- Joins
SELECT c.id, s.id, f.name FROM farm f LEFT JOIN crate c JOIN slip s ON s.crate_id = c.id ON c.farm = f.name
SELECT c.id, s.id, f.name FROM farm f LEFT JOIN (crate c INNER JOIN slip s ON s.crate_id = c.id) ON c.farm = f.name
SELECT c.id, s.id, f.name FROM ((farm f LEFT OUTER JOIN crate c ON c.farm = f.name) RIGHT JOIN slip s ON s.crate_id = c.id)
SELECT c.id, s.id, f.name FROM farm f LEFT JOIN crate c CROSS JOIN slip s ON c.farm = f.name AND s.crate_id = c.id
SELECT c.id, s.id, f.name FROM farm f LEFT JOIN (crate c, slip s) ON c.farm = f.name AND s.crate_id = c.id
SELECT c.id, s.id, f.name FROM farm f JOIN crate c RIGHT JOIN slip s ON s.crate_id = c.id AND c.farm = f.name
SELECT c.id, s.id, f.name FROM farm f, crate c RIGHT JOIN slip s ON s.crate_id = c.id AND c.id > 2
SELECT c.id, s.id, f.name FROM farm f, slip s JOIN crate c ON c.farm = f.name AND s.crate_id = c.id
SELECT c.id FROM crate c CROSS JOIN farm f ON f.name = c.farm STRAIGHT_JOIN slip s ON s.id = c.id
SELECT * FROM crate JOIN slip USING (id)
SELECT * FROM crate RIGHT JOIN (SELECT kg, id + 4 AS id, 1 AS one FROM crate) d USING (kg, id)
SELECT * FROM crate JOIN (SELECT kg, id, 1 AS one FROM crate) d USING (kg, id)
SELECT * FROM crate NATURAL JOIN (SELECT kg, id, 1 AS one FROM crate) d
SELECT * FROM slip NATURAL RIGHT JOIN crate
SELECT id, slip.*, crate.id FROM crate LEFT JOIN slip USING (id) JOIN event USING (id) WHERE id > 1
SELECT * FROM crate FULL JOIN (SELECT id + 5 AS id FROM slip) s USING (id) ORDER BY id
SELECT * FROM farm NATURAL JOIN slip
SELECT j.kg, j.region FROM (crate JOIN farm ON farm = name) AS j
SELECT f.name, h.id FROM farm f, LATERAL (SELECT id FROM crate WHERE farm = f.name ORDER BY kg DESC, id LIMIT 1) h
SELECT f.name, h.n FROM farm f LEFT JOIN LATERAL (SELECT COUNT(*) FROM crate WHERE farm = name) h (n) ON TRUE

-- Subqueries, views and table functions
SELECT id FROM crate WHERE kg > (SELECT AVG(kg) FROM crate) AND id IN (SELECT crate_id FROM slip)
SELECT id FROM crate c WHERE EXISTS (SELECT * FROM crate WHERE crate.kg = c.kg AND id <> c.id) AND NOT EXISTS (SELECT 1 FROM slip WHERE crate_id = kg)
SELECT id FROM crate t WHERE id IN (SELECT t.crate_id FROM slip t WHERE t.id < grade + 2)
SELECT id FROM crate WHERE kg > ALL (SELECT kg FROM crate WHERE farm = 'fir') OR id = ANY (SELECT id FROM event) AND id <> ALL (SELECT 2)
SELECT id FROM crate WHERE (id, kg) IN (SELECT crate_id, 10 FROM slip) OR (id, kg) = (SELECT 3, 40)
SELECT id FROM crate WHERE id IN ((SELECT 1) UNION (SELECT id FROM slip WHERE id > 4)) OR id IN ((SELECT 2), 3) OR id = ((SELECT 7) + 1)
SELECT id FROM crate WHERE id IN ((SELECT crate_id FROM slip))
SELECT id FROM crate WHERE id IN (VALUES (1), (grade))
SELECT (SELECT MAX(kg DIV 2) FROM crate), name FROM farm
SELECT * FROM (SELECT farm, SUM(kg), COUNT(*) FROM crate GROUP BY farm) d
SELECT d.count, sum FROM (SELECT SUM(kg), COUNT(*) FROM crate) d
SELECT "SUM(KG)" FROM (SELECT SUM("KG") FROM crate) d
SELECT U&"\00c9".id AS U&"\+01f600\\" FROM crate "É" ORDER BY "😀\" DESC
SELECT 1 MEMBER OF (JSON_EXTRACT(doc, '$.c')) FROM event
SELECT `COUNT(*)` FROM (SELECT COUNT(*) FROM crate) d
SELECT b, a FROM (SELECT id, id FROM crate) AS d (a, b)
SELECT * FROM (SELECT id FROM crate), (SELECT name FROM farm)
SELECT x, kg FROM crate AS c (x)
SELECT * FROM heavy WHERE weight < 45
SELECT h.crate, heavy.weight FROM heavy h JOIN heavy ON heavy.crate > h.crate
SELECT * FROM (VALUES (1, 'elm'), (2, 'oak')) v (n, name) JOIN farm USING (name)
SELECT * FROM (VALUES ROW(1, 'elm'), ROW(2, 'oak')) v JOIN farm ON name = column_1
SELECT column2 FROM (VALUES (1, 'a')) v
VALUES (2, 'b'), (1, 'a') ORDER BY 1 LIMIT 1
VALUES 1, 2
SELECT id, g FROM crate, generate_series(1, grade) g WHERE g > 1 AND EXISTS (SELECT 1 FROM generate_series(1, 2) g WHERE g = id)
SELECT * FROM unnest(ARRAY[3, 1]) WITH ORDINALITY u (id, n) JOIN crate USING (id)
SELECT * FROM UNNEST(ARRAY[3, 1]) WITH ORDINALITY
SELECT e.id, j.* FROM event e, json_each_text(e.doc) j
SELECT id, r.a FROM event, json_to_record(doc) AS r (a int)
SELECT name, k.word FROM farm JOIN pg_get_keywords() k ON k.word = 'all' AND catcode = 'R'
SELECT id, x FROM crate JOIN SYSTEM_RANGE(1, 2) ON x = id
SELECT * FROM TABLE(n INT = ARRAY[1, 2], s VARCHAR = ARRAY['a', 'b']) t JOIN slip ON id = n
SELECT id, j.* FROM event, JSON_TABLE(doc, '$' COLUMNS (a INT PATH '$.a', NESTED PATH '$.c[*]' COLUMNS (n FOR ORDINALITY, c INT PATH '$'))) j
SELECT id, generate_series(1, grade) FROM crate

-- Set operations and CTEs
SELECT id FROM crate UNION SELECT id FROM slip ORDER BY id DESC LIMIT 2
SELECT id FROM event UNION ALL SELECT id FROM crate INTERSECT SELECT crate_id FROM slip
(SELECT id FROM event UNION ALL SELECT id FROM crate) INTERSECT SELECT crate_id FROM slip
SELECT id FROM crate EXCEPT (SELECT id FROM slip EXCEPT SELECT id FROM event) UNION DISTINCT SELECT 1 ORDER BY 1
SELECT kg FROM crate EXCEPT ALL SELECT 10
SELECT id FROM crate MINUS SELECT id FROM slip
(SELECT id FROM crate ORDER BY kg DESC LIMIT 2) UNION ALL (SELECT id FROM slip ORDER BY id LIMIT 1) ORDER BY 1
SELECT id AS n FROM crate UNION SELECT kg FROM crate ORDER BY -n
(SELECT id FROM crate ORDER BY id DESC) LIMIT 2
((SELECT id, kg FROM crate)) ORDER BY kg DESC, 1
(SELECT id FROM crate ORDER BY id LIMIT 4) ORDER BY id DESC LIMIT 2
SELECT id FROM crate WHERE id < 3 UNION VALUES (9)
WITH big AS (SELECT * FROM crate WHERE kg > 20) SELECT id FROM big
WITH big (n, w) AS (SELECT id, kg FROM crate WHERE kg > 20), two AS (SELECT a.n, b.w FROM big a, big b) SELECT * FROM two
WITH crate AS (SELECT id + 1 AS id FROM crate) SELECT * FROM crate
WITH unused AS (SELECT id FROM slip), a AS (SELECT 1 AS n) SELECT n FROM a UNION SELECT id FROM event
WITH a AS MATERIALIZED (SELECT id FROM slip), b AS NOT MATERIALIZED (SELECT id FROM a) SELECT * FROM b
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 4) SELECT i, kg FROM n JOIN crate ON id = i
WITH RECURSIVE seed AS (SELECT id FROM slip WHERE id = 2), walk AS (SELECT id FROM seed UNION SELECT crate_id FROM slip, walk WHERE slip.id = walk.id) SELECT * FROM walk
SELECT id, (WITH mine AS (SELECT id FROM slip WHERE crate_id = c.id) SELECT COUNT(*) FROM mine) AS n FROM crate c
WITH a AS (SELECT 1 AS n) SELECT * FROM a, (WITH a AS (SELECT 2 AS m) SELECT x.m FROM a x, a y) d, a b
WITH a AS (SELECT MAX(id) AS n FROM slip) SELECT id FROM crate, a WHERE id = n FOR UPDATE

-- Writes
INSERT INTO farm VALUES ('ash', 'west'), ('box', NULL)
INSERT INTO crate (kg, id) VALUES (-1, 20), (DEFAULT, ? + 20), ((SELECT MAX(id) FROM slip), 23)
INSERT INTO crate VALUES (20, 'elm')
INSERT INTO words DEFAULT VALUES
INSERT INTO words () VALUES (), ()
INSERT LOW_PRIORITY IGNORE crate VALUE (1, 'elm', 1, 1), (20, 'elm', 1, 1)
INSERT INTO crate SET id = 20, kg = 5
INSERT INTO crate (id) VALUES ROW(20), ROW(21)
INSERT INTO slip SELECT id + 10, kg FROM crate WHERE kg > 10
INSERT INTO slip (SELECT id + 10, kg FROM crate)
INSERT INTO slip (id) WITH n AS (SELECT id + 10 AS id FROM crate) SELECT id FROM n
WITH n AS (SELECT id + 10 AS id FROM crate) INSERT INTO slip (id) SELECT id FROM n RETURNING *
INSERT INTO slip (id) OVERRIDING SYSTEM VALUE VALUES (10)
REPLACE INTO slip VALUES (1, 7)
INSERT INTO crate (id, kg) VALUES (1, 5) ON DUPLICATE KEY UPDATE kg = crate.kg + (VALUES(kg) * 2), crate.grade = DEFAULT
INSERT INTO crate (id, kg) VALUES (1, 5) AS fresh ON DUPLICATE KEY UPDATE kg = crate.kg + fresh.kg
INSERT INTO crate (id, kg) VALUES (1, 5) AS fresh (a, b) ON DUPLICATE KEY UPDATE kg = kg + b
INSERT INTO slip SELECT c.id, kg FROM crate c JOIN farm ON name = farm ON DUPLICATE KEY UPDATE crate_id = VALUES(crate_id)
INSERT INTO slip SELECT crate.id, kg FROM crate ON DUPLICATE KEY UPDATE crate_id = crate.kg
INSERT INTO crate (id, kg) VALUES (1, 5) ON CONFLICT (id) DO UPDATE SET (kg, grade) = (crate.kg + EXCLUDED.kg, 0) WHERE crate.kg < 20 RETURNING crate.kg AS now, id + 1
INSERT INTO crate AS c (id) SELECT id + 4 FROM slip ON CONFLICT DO NOTHING
MERGE INTO crate (id, kg) KEY (id) VALUES (1, 5), (20, 6)
MERGE INTO slip SELECT id, kg FROM crate
MERGE INTO slip s USING (SELECT id, kg FROM crate) c ON s.id = c.id WHEN MATCHED AND kg > 20 THEN DELETE WHEN MATCHED THEN UPDATE SET crate_id = kg WHEN NOT MATCHED THEN INSERT VALUES (c.id, kg)
MERGE INTO slip USING crate ON (slip.id = crate.id) WHEN MATCHED THEN DO NOTHING WHEN NOT MATCHED THEN INSERT (id) VALUES (id)
UPDATE crate SET kg = kg + 1, grade = DEFAULT, farm = 'oak' WHERE id IN (1, 2) OR crate.kg = ?
UPDATE crate c SET c.kg = (SELECT COUNT(*) FROM slip WHERE crate_id = c.id)
UPDATE crate SET (kg, grade) = (SELECT COUNT(*), MAX(id) FROM slip WHERE crate_id = crate.id)
UPDATE crate SET grade = CASE WHEN kg IS DISTINCT FROM 10 THEN 1 END FROM slip s JOIN event e ON e.id = s.id WHERE s.crate_id = crate.id RETURNING crate.id
UPDATE crate JOIN slip s ON s.id = crate.id SET kg = 0, s.crate_id = 0 WHERE grade > 1
UPDATE IGNORE crate, (SELECT MAX(id) AS n FROM slip) m SET kg = n
UPDATE crate SET kg = 0 ORDER BY kg DESC LIMIT 2
UPDATE crate SET kg = 0 WHERE id = 1 FETCH FIRST ROW ONLY
WITH m AS (SELECT MAX(id) AS n FROM slip) UPDATE crate SET kg = (SELECT n FROM m)
DELETE FROM crate<NL><NL><NL>WHERE id = 1
DELETE FROM crate c WHERE NOT EXISTS (SELECT 1 FROM slip WHERE crate_id = c.id)
DELETE FROM crate WHERE crate.kg = 10 ORDER BY id DESC LIMIT 1
DELETE FROM crate USING slip, event e WHERE crate_id = crate.id AND e.id = slip.id RETURNING crate.*
DELETE crate, s.* FROM crate JOIN slip s USING (id) WHERE kg = 10
DELETE QUICK FROM c USING crate c LEFT JOIN slip ON crate_id = c.id WHERE slip.id IS NULL

-- What ORMs generate, and the corners of each grammar
select c1_0.id,c1_0.kg from crate c1_0 where c1_0.farm like concat('%',?) escape '' order by c1_0.id offset ? rows fetch first ? rows only
select c1_0.id from crate c1_0 where c1_0.farm like replace('e%','\\','\\\\') order by c1_0.id limit ?,?
select c1_0.id from crate c1_0 where (c1_0.id,c1_0.kg)in((1,10),(?,10)) for no key update
select count(distinct (id, kg)) from crate
select count(distinct(id)), sum(all(kg)) from crate
select distinct(farm), kg from crate
select(id)from(crate)where(id)in(1,2)
select id from crate where id in ()
select id from crate where (1=1) and (0=1 or not(id is null)) and true
select id, case when grade is null then 1 else 0 end from crate order by case when grade is null then 1 else 0 end, grade desc, id
select cast(? as integer), cast(null as varchar(3)) from crate
select id from crate where id = any(?::text::int[]) or true
select id from crate order by id desc nulls first limit all offset 0
select id as "a""b", kg as "x y ", grade as "😀" from crate order by "a""b"
select id as `a``b`, kg as `x?` from crate order by `x?`, 1
select * from (select id as "A", kg as "a" from crate) d where "A" > 2 order by "a", "A"
select aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.id bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb from crate aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
select é.id größe from crate é order by größe
select T.id, t.id from crate T, slip t where T.id = t.crate_id
select "T".id, t.id from crate "T", slip t where "T".id = t.crate_id
select 1a.id 2b from crate 1a order by 2b
select id as end, kg as offset, grade full from crate order by end, offset, full
select id, kg year, grade day from crate
select (kg) year from crate
select id date, kg time, grade timestamp, farm interval from crate
select date, time, text from (select id date, kg time, farm text from crate) d where date > 1 and text like 'e%' order by time, date
select interval, exists, row, values, between from (select 1 as interval, 2 as exists, 3 as row, 4 as values, 5 as between) d
select set, key, value, rows, range, partition from (select 1 as set, 2 as key, 3 as value, 4 as rows, 5 as range, 6 as partition) d
select sum(kg) over (order by "rows" rows current row), sum(kg) over (partition by range order by groups) from (select kg, id as rows, id as range, id as groups from crate) d
select user, session_user, current_schema from crate
select user from (select id as user from crate) d
select nulls, first from (select id nulls, kg first from crate) d order by nulls, first
select top from words
select escape, zone, at, within from (select 1 escape, 2 zone, 3 at, 4 as within) d where at like escape
select array from (select 1 as array) d
select lateral from (select 1 as "LATERAL") lateral
select id from crate where farm = 'elm' collate "C"
select id from only crate
select farm, count(*) from crate group by all farm
select exists(select 1 from crate), not exists(select 1 from crate) = false, exists((select 1))
select id from crate where not exists(select 1 from slip where id = 9) is true
select id from crate where not id in (1,2) and not id between 4 and 5 and not farm like 'o%'
select id from crate where id between 1 and 3 between false and true
select id from crate where id between (select 1) and 2 + 1 and kg = 10
select id from crate where id between case when kg > 1 and kg < 20 then 1 end and 3
select -kg % 3, - kg - - kg, kg*-1, kg/-2, kg+-1, 5-3, 5 -3, kg -1, 1.e1, 1.+2, 0001 from crate
select -0, -0.0, +1, - - 1, -(1), -(-1) from crate order by -id
select id from crate order by +1 desc
select id from crate order by 1.0, id desc
select id from crate order by 'a', id desc
select id from crate order by true, id desc
select id, ? from crate order by 2, 1 desc
select ? as p, count(*) from crate group by p
select id from crate order by id + ?, 1
select kg / ?, count(*) from crate group by 1
select kg / 10 * ? as k, count(*) from crate group by k having count(*) > 0 order by k
select distinct kg * ? from crate order by 1
select id, rand() * 0 as r from crate having r = 0 order by r + id
select farm f, count(*) c from crate group by f having f is not null and c > 1 order by c desc
select c.id from crate c join slip s on s.id = c.id having id > 2
select c.id from crate c join slip s on s.crate_id = c.id group by id
select c.id from crate c join slip s on s.crate_id = c.id order by id
select upper(farm) farm, count(*) from crate group by upper(farm) having farm = 'ELM'
select kg div 10 as grade, count(*) from crate group by kg div 10 having grade > 1
select kg div 10 as b, count(*) from crate group by b with rollup having b is null or grouping(b) = 0
select max(kg) m from crate group by farm having m > (select min(kg) from crate)
select kg k, (select k + 1) from crate
select id x from crate order by (select x) desc
select sum(kg) s, rank() over (order by sum(kg)) from crate group by farm order by s
select farm, any_value(kg) > 0 from crate group by farm
select id, kg from crate group by id
select *, count(*) from crate group by id
select a.* from crate a natural join crate b
select a.id, b.id, id from slip a right join crate b using (id)
select b.* from slip a join crate b using (id)
select * from (crate) join (slip) using (id)
select * from ((select id from crate) a join (select id from slip) b using (id))
select * from (((select id from crate))) a
select * from ((select id from crate) union (select id from slip) order by 1 limit 2) a
select * from crate a, lateral (select a.*) b
select * from crate a cross join lateral (values (a.id), (a.kg)) v(n)
select * from crate a join lateral unnest(array[a.id, a.kg]) n on true
select * from crate a, lateral unnest(array[a.id], array[a.kg]) n(x, y)
select unnest from unnest(array[1])
select * from abs(-1), upper('a') u
select value from event, json_array_elements_text(doc->'c')
select e::text from event, json_array_elements(doc->'c') e
select e ->> 0 from event, json_array_elements(doc->'c') as e
select (select count(*) from generate_series(1, grade) g where g < kg) from crate
select (json_each_text(doc)).key from event
select (row(1,2)).f1, (1,2) is null
select substring(farm similar '#"e#"%' escape '#'), substring(farm for 1), trim(farm, 'e'), trim(from farm) from crate
select extract('year' from stamp), extract(epoch from stamp), extract(dow from happened) from event
select extract(year_month from stamp), stamp + interval '1:1' hour_minute, adddate(happened, interval 1 day), date_add(happened, interval -1 day) from event
select stamp + interval (1 + id) day, stamp + interval (select 1) day, stamp + interval (id) * 2 day from event
select interval(3) '1.23456 seconds', '1'::interval day, cast('1' as interval day), time '10:00' at time zone 'UTC' from event
select current_time(0) is null, localtimestamp(2) is null, current_date() is null from event
select weight_string(farm as char(4)), cast(farm as char character set latin1), cast(farm as binary), convert(farm, char(2) character set utf8mb4) from crate
select json_arrayagg(id), json_objectagg(id, kg) from crate
select json_arrayagg(id order by id desc), json_objectagg(cast(id as varchar) value kg), array_agg(distinct kg order by kg) from crate
select cast(stamp as varchar format 'YYYY') from event
select group_concat(farm, kg order by 1, 2), group_concat(id order by id separator '') from crate
select mode() within group (order by kg desc), percentile_disc(array[0.5]) within group (order by kg) from crate
select first_value(kg) over (order by id rows between unbounded preceding and unbounded following), ntile(2) over (order by id) from crate
select sum(kg) over (order by id rows between 1 + 1 preceding and current row) from crate
select sum(kg) over (order by kg range between 5 preceding and 5 following) from crate
select count(*) over (order by stamp range between interval 1 day preceding and interval 1 day following) from event
select id from crate where id = some(select 1) or id != all(select id from slip) or (id = any(values (3)))
select id from crate where (id, kg) = any (select 1, 10) or (id, kg) <> all (select id, kg from crate where id > 2)
select id from crate where id in (select * from unnest(array[1, 2]))
select id from crate where id = any(select unnest(array[1,2]))
select id from crate where id = any((select array[1,2])::int[])
select id from crate where unique (select id from slip)
select case when id = 1 then 1 end + 1 c, case (id) when (1) then (2) else (3) end from crate
select id from crate where kg
select id from crate where !grade is null
select id from crate where id = 1 is not true
select (@a := id) + 1, @b:=kg from crate
select default(kg) from crate
select kg, id from crate union all select 1, 2 order by id desc nulls first, 1
select null union select 1 union all select null order by 1
select 'a' union select name from farm
select 1 union (select 2 union all select 2) order by 1
select 1 except select 1 union select 1
(select id from crate) for update
(select id from crate) order by kg desc, id
(select distinct kg from crate) order by kg + 0
(with a as (select id from crate) select id from a) order by id desc limit 1
with a as (select 1 as n) (select n from a) union (select n + 1 from a) order by n
with a(n) as (values (1), (2)) select * from a, a b
with a as (table slip) table a
with recursive a(n) as (values (1) union all select n + 1 from a where n < 3) select * from a
with recursive a(n) as ((select 1) union all (select n + 1 from a where n < 3)) select * from a
with recursive a(n) as (select ? union all select n + 1 from a where n < 4) select * from a
with a as (select id from crate where id > ?) select * from a x join a y using (id)
with a as (select id from crate) select * from a where id in (with b as (select id from a) select id + 1 from b)
with A as (select 1 n) select * from a
select * from crate limit 0
select * from crate order by id limit 18446744073709551615 offset 1
select * from crate order by id limit null
select * from crate order by id limit 2 for share of crate skip locked
select * from crate, slip for update of crate for share of slip
select * from crate for read only
select * from crate partition (p0)
select * from crate c force index for join (primary), slip use index ()
select * from (values 1, 2) v(n) where n in (values 1)
select sql_buffer_result high_priority all id from crate
insert into crate (crate.id) values (20)
insert into crate (id) values (20) on duplicate key update kg := default(kg)
insert into crate (id) values (1) on duplicate key update kg = (select max(id) from slip where id > values(id))
insert into crate (id) values (1) on duplicate key update crate.kg = values(crate.kg), grade = if(values(grade) is null, grade, 1)
insert into crate (id) (values (20), (21))
insert into crate (id) values (20) union all values (21)
insert into crate (id) values 20, 21
insert into crate (id) values (20) limit 1
insert into slip table slip on conflict do nothing
insert into slip (id) direct sorted select id + 10 from crate
insert into public.crate (id) values (1) on conflict (id) do update set kg = public.crate.kg + 1 returning public.crate.id, (select count(*) from slip)
insert into public.crate (id) values (20)
update public.crate set public.crate.kg = 1 where public.crate.id = 1
update crate as c set kg = default where c.id = 1 returning c.*, kg k
update crate set (kg) = row(1), (grade, farm) = row(default, 'a')
update crate set (kg) = (1), (grade) = (select 1)
update only crate set kg = 1
update crate set kg = v.k from (values (1, 5)) v(id, k) where v.id = crate.id
update crate set kg = s.id from slip s, lateral (select s.id as n) l where n = crate.id
update crate set kg = kg = 10, grade = kg in (1, 2) limit 1
update crate use index (primary) set kg = 1 where id = 1
update (crate join slip using (id)) set kg = 1
update crate a, crate b set a.kg = b.kg where a.id = b.id + 1
delete crate where id = 1
delete from crate as c where c.id = 1 limit 1
delete from crate.* using crate join slip using (id)
delete from crate, slip using crate, slip where crate.id = slip.id
delete from only crate where id = 1
delete from crate where id in (select id from (select id from crate join slip using (id)) d)
with a as (select 1 n) delete from crate where id in (select n from a)
with a as (select 1 n) delete crate from crate join a on n = id
merge into slip using (values (1, 2), (9, 9)) v(a, b) on id = a when matched then update set crate_id = b when not matched then insert (id, crate_id) values (a, b)
merge into slip t using dual on t.id = 9 when not matched then insert values (9, 9)
merge into slip t key(id) values (1, 1)
with a as (select 9 n) merge into slip using a on id = n when not matched then insert values (n)
replace slip set id = 1
replace into slip (id) select id from crate
select id from crate c where exists (select from slip where crate_id = c.id)
select id from dual, crate
select 1 from dual d where 1 = 1
select id from crate, generate_series(1, 2) g(n) where g = id

-- Not parsed
!SELECT row_to_json(crate)::text AS j FROM crate
!SELECT COUNT(c.*) FROM crate c, farm
!SELECT id FROM crate WHERE id < 2 ORDER BY id USING <
!SELECT ctid FROM slip WHERE id IN (SELECT crate FROM heavy)
SELECT id FROM FINAL TABLE (INSERT INTO slip VALUES (9, 9))
WITH gone AS (DELETE FROM slip WHERE id = 1 RETURNING id) SELECT * FROM gone
!SELECT SQL_CALC_FOUND_ROWS id FROM crate JOIN farm ON name = farm
!SELECT id FROM ONLY crate TABLESAMPLE SYSTEM (100)
!UPDATE crate SET (kg, grade) = (SELECT id, crate_id FROM slip ORDER BY id LIMIT 1)
