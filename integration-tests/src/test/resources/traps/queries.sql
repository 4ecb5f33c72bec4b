-- Queries over schema.sql that a careless rule gets wrong, and that the fuzzer does not write.

-- Columns of a derived table stay apart under grouping sets, even with one source.
SELECT s.a, s.b, count(*) FROM game g JOIN (SELECT t.id AS a, t.id AS b FROM team t JOIN player p ON p.team = t.id) s ON s.a = g.team GROUP BY GROUPING SETS ((s.a), (s.b));
SELECT s.a, s.b, count(*) FROM game g JOIN (SELECT t.id AS a, t.id + 1 AS b FROM team t JOIN player p ON p.team = t.id) s ON s.a = g.team GROUP BY ROLLUP (s.a, s.b);
SELECT s.a + 1, s.b FROM game g JOIN (SELECT t.id AS a, t.id + 1 AS b FROM team t JOIN player p ON p.team = t.id) s ON s.a = g.team GROUP BY ROLLUP (s.a, s.b);
SELECT s.one, 1, grouping(s.one) FROM game g JOIN (SELECT t.id, 1 AS one FROM team t JOIN player p ON p.team = t.id) s ON s.id = g.team GROUP BY ROLLUP (s.one);

-- Labels compete with input columns: in GROUP BY they lose, in ORDER BY they win.
SELECT s.id % 2 AS goals, count(*) FROM game g JOIN (SELECT t.id FROM team t JOIN player p ON p.team = t.id) s ON s.id = g.team GROUP BY goals;
SELECT -p.id AS id, t.city FROM player p LEFT JOIN team t ON t.id = p.team ORDER BY id LIMIT 2;
SELECT p.id, -p.id AS goals FROM player p JOIN team t ON t.id = p.team WHERE t.city = 1 OR p.goals = 3 ORDER BY goals + 0, 1 LIMIT 2;
SELECT DISTINCT ON (goals) p.goals, p.id FROM player p JOIN team t ON t.id = p.team WHERE t.city = 1 OR p.id = 3 ORDER BY goals, p.id;

-- Labels that come from a subquery, a cast or CASE.
SELECT (SELECT count(*) FROM player p WHERE p.team = t.id)::int, CASE WHEN t.id > 1 THEN 0 ELSE (SELECT max(goals) AS most FROM player p WHERE p.team = t.id) END, ARRAY[(SELECT min(goals) FROM player p WHERE p.team = t.id)] FROM team t;
SELECT (t.spot).x, t.tags[1], (t).city, (t.spot).*, t.code COLLATE "C" FROM team t JOIN player p ON p.team = t.id WHERE t.city = 2 OR p.goals = 3;
SELECT (SELECT count(*) FROM player p WHERE p.team = t.id) FROM team t ORDER BY count, t.id LIMIT 3;

-- Whole rows, system columns and types without equality pass through unions and fences.
SELECT t, to_jsonb(p), t.ctid, t.info, t.rank, pg_typeof(t), pg_typeof(t.rank) FROM team t JOIN player p ON p.team = t.id WHERE t.city = 2 OR p.goals = 3;
SELECT to_jsonb(t.*), t.info, p FROM team t LEFT JOIN player p ON p.id = t.id ORDER BY t.id LIMIT 2 OFFSET 1;
SELECT g.tableoid::regclass, count(*) FROM game g JOIN team t ON t.id = g.team WHERE t.city = 2 OR g.score = 3 GROUP BY 1;
SELECT t.id, t.info, t.spot, count(*) FROM team t JOIN player p ON p.team = t.id WHERE t.city = 2 OR p.goals = 3 GROUP BY t.id;
SELECT t.*, sum(p.goals) FROM team t JOIN player p ON p.team = t.id JOIN game g ON g.team = t.id GROUP BY t.id;
SELECT t.id, t, count(*) FROM team t JOIN player p ON p.team = t.id WHERE t.city = 2 OR p.goals = 3 GROUP BY t.id;
SELECT s, t.id FROM team t LEFT JOIN scorers s ON s.team = t.id;
SELECT s, count(s.*) OVER () FROM game g LEFT JOIN (SELECT t.id, p.goals FROM team t JOIN player p ON p.team = t.id) s ON s.id = g.team;
SELECT count(p), count(p.*), count(p.spot) FROM team t LEFT JOIN player p ON p.team = t.id JOIN game g ON g.team = t.id;
SELECT FROM team t JOIN player p ON p.team = t.id WHERE t.city = 2 OR p.goals = 3;
SELECT count(*) FROM ONLY game g JOIN team t ON t.id = g.team WHERE t.city = 2 OR g.score = 3;
SELECT t.id, (SELECT count(*) FROM ONLY game g WHERE g.team = t.id), (SELECT count(*) FROM game g WHERE g.team = t.id) FROM team t;
SELECT t.id, g.m FROM team t JOIN (SELECT team, max(score) AS m FROM ONLY game GROUP BY team) g ON g.team = t.id;

-- NULLs inside arrays and composite values are not NULL values.
SELECT id FROM team WHERE spot NOT IN (SELECT spot FROM player WHERE id > 1);
SELECT id FROM team WHERE tags NOT IN (SELECT tags FROM player);
SELECT id FROM team WHERE ROW(city) NOT IN (SELECT team FROM player WHERE id = 1);
SELECT id FROM team WHERE (spot, city) NOT IN (SELECT spot, team FROM player);
SELECT id FROM team t WHERE (t.spot).x IN (SELECT (p.spot).x FROM player p WHERE p.team = t.id);
SELECT id FROM team t WHERE (city, id) IN (SELECT (p.spot).* FROM player p WHERE p.team <> t.id);
SELECT id FROM team t WHERE t.city IN (SELECT unnest(p.tags) FROM player p WHERE p.team = t.id);
SELECT t.id, p.id FROM team t JOIN player p ON p.tags IS NOT DISTINCT FROM t.tags;
SELECT t.id, p.id FROM team t JOIN player p ON p.spot = t.spot OR (p.spot IS NULL AND t.spot IS NULL);
SELECT t.id, p.id FROM team t JOIN player p ON p.kit IS NOT DISTINCT FROM t.kit;
SELECT t.id, p.id FROM team t JOIN player p ON p.goals IS NOT DISTINCT FROM t.rank;

-- Comparisons that are coarser than either side's own equality.
SELECT p.id, q.id FROM player p JOIN player q ON p.fee IS NOT DISTINCT FROM q.weight;
SELECT p.id, (SELECT count(*) FROM player q WHERE q.fee = p.weight) FROM player p;
SELECT t.id, (SELECT count(*) FROM player p WHERE p.joined = t.founded), (SELECT count(*) FROM player p WHERE p.term = t.term) FROM team t;
SELECT p.id, g.m FROM player p JOIN (SELECT city, code, max(id) AS m FROM team WHERE code = N'x' GROUP BY city, code) g ON g.city = p.team;
SELECT p.id, g.m FROM player p JOIN (SELECT city, max(id) AS m FROM team WHERE code = bpchar 'x' GROUP BY city, code) g ON g.city = p.team;
SELECT t.id, g.m FROM team t JOIN (SELECT team, max(id) AS m FROM player WHERE fee = float8 '9007199254740992' GROUP BY team, fee) g ON g.team = t.id;
SELECT p.term::text, t.term::text, count(*) FROM team t JOIN player p ON p.term = t.term GROUP BY 1, 2;
SELECT p.weight::text, count(*) FROM player p JOIN player q ON q.weight = p.weight GROUP BY 1;
SELECT sum(t.budget), sum(p.fee), avg(p.fee), sum(p.term), avg(p.term), sum(t.rank), max(p.kit), min(p.tags) FROM team t JOIN player p ON p.team = t.id JOIN game g ON g.team = t.id;

-- What an aggregate gives over no rows.
SELECT t.id, (SELECT string_agg(p.code, ',' ORDER BY p.id) FROM player p WHERE p.team = t.id), (SELECT regr_count(p.goals, p.id) FROM player p WHERE p.team = t.id) FROM team t;
SELECT t.id, (SELECT rank(1) WITHIN GROUP (ORDER BY p.goals) FROM player p WHERE p.team = t.id) FROM team t;
SELECT t.id, (SELECT 1 FROM player p WHERE p.team = t.id HAVING count(*) = 0), (SELECT count(*) FROM player p WHERE p.team = t.id GROUP BY ()) FROM team t;
SELECT t.id, (SELECT count(*) FROM player p WHERE p.team = t.id LIMIT 0), (SELECT DISTINCT count(*) FROM player p WHERE p.team = t.id ORDER BY 1 LIMIT 1) FROM team t;
SELECT t.id, (SELECT ROW(count(*), max(goals)) FROM player p WHERE p.team = t.id GROUP BY p.team) IS NULL FROM team t;
SELECT t.id FROM team t WHERE (t.city, 3) = (SELECT min(team), max(goals) FROM player p WHERE p.team = t.id);
SELECT t.id, (SELECT array_agg(p.goals ORDER BY p.id) FROM player p WHERE p.team = t.id)[1] FROM team t;
SELECT t.id FROM team t WHERE 3 = ANY ((SELECT array_agg(p.goals ORDER BY p.id) FROM player p WHERE p.team = t.id)::int[]);
SELECT t.id, sum((SELECT count(*) FROM player p WHERE p.team = t.id)) OVER w FROM team t WINDOW w AS (ORDER BY (SELECT max(goals) FROM player p WHERE p.team = t.id));

-- Names that another place would bind elsewhere.
WITH s AS (SELECT t.id FROM team t JOIN player p ON p.team = t.id) SELECT * FROM (WITH team AS (SELECT 2 AS id) SELECT g.id FROM game g JOIN s ON s.id = g.team) x;
SELECT t.id, (SELECT count(*) FROM game t JOIN (SELECT p.team, max(p.goals) AS m FROM player p WHERE p.id <> t.id GROUP BY p.team) g ON g.team = t.team) FROM team t;
SELECT id FROM team WHERE id IN (SELECT id FROM player WHERE goals > city);
SELECT team.id FROM team WHERE team.city IN (SELECT team.id FROM team, player WHERE player.team = team.id AND goals > 0);
SELECT g.id FROM game g WHERE g.score IN (SELECT goals AS score FROM player p WHERE p.team = g.team ORDER BY score);

-- Text without spaces, and with comments at the ends of pieces.
SELECT(t.id)FROM"team"t WHERE(t.city)IN(SELECT(p.goals)FROM"player"p WHERE(p.team)=t.id)OR(t.id)=4;
SELECT(t.id)FROM"team"t WHERE(t.id)IN(SELECT(p.team)FROM"player"p WHERE(p.goals)>t.id)AND(t.city)NOT IN(SELECT(2))ORDER BY(t.id)LIMIT(2);
SELECT(SELECT count(*)FROM"player"p WHERE"team"=t.id GROUP BY"team")n,"id"FROM"team"t;
SELECT 1-s.n, -s.n FROM game g JOIN (SELECT t.id, -1 AS n FROM team t JOIN player p ON p.team = t.id) s ON s.id = g.team;

-- Cuts of every kind.
SELECT t.id, p.id FROM team t LEFT JOIN player p ON p.id = t.id ORDER BY t.id LIMIT 9223372036854775806 OFFSET 1;
SELECT t.id, p.id FROM team t LEFT JOIN player p ON p.id = t.id ORDER BY t.id USING > LIMIT 1.5 OFFSET 0.5;
SELECT t.id, p.id FROM team t LEFT JOIN player p ON p.id = t.id ORDER BY t.id LIMIT '2' OFFSET NULL;
(SELECT t.id, p.id FROM team t LEFT JOIN player p ON p.id = t.id ORDER BY t.id) LIMIT 2;
((SELECT t.id, p.goals FROM team t LEFT JOIN player p ON p.id = t.id) ORDER BY t.id LIMIT 2 OFFSET 1);
SELECT t.id, p.id FROM team t LEFT JOIN player p ON p.team = t.id ORDER BY t.city FETCH FIRST 1 ROW WITH TIES;
SELECT t.id, u.n FROM team t LEFT JOIN LATERAL unnest(t.tags) WITH ORDINALITY u (tag, n) ON true ORDER BY t.id, u.n LIMIT 3;
SELECT t.id FROM team t, unnest(t.tags) u ORDER BY t.id LIMIT 3 OFFSET 1;

-- Recursion.
WITH RECURSIVE r AS (SELECT 1 AS id UNION ALL SELECT t.id FROM r JOIN team t ON t.id = r.id + 1 WHERE t.city = 1 OR r.id = 2) SELECT * FROM r WHERE id NOT IN (SELECT score FROM game WHERE score = 1);

-- A CTE's body must not move to where a CTE hides one of its tables.
WITH team AS (SELECT t.id FROM team t JOIN player p ON p.team = t.id WHERE p.goals = 3) SELECT g.id FROM game g JOIN team ON team.id = g.team;
WITH s AS (SELECT t.id FROM team t JOIN player p ON p.team = t.id), team AS (SELECT 2 AS id) SELECT g.id FROM game g JOIN s ON s.id = g.team;

-- Aggregates from groups keep their types and digits, also over no rows and near the limit of bigint.
SELECT count(*), sum(p.fee), avg(p.fee), sum(p.goals), avg(p.goals), sum(t.budget), avg(t.budget), avg(t.rank) FROM team t JOIN player p ON p.team = t.id JOIN game g ON g.team = t.id;
SELECT count(*), count(g.id), sum(p.fee), avg(g.score), max(p.code) FROM team t JOIN player p ON p.team = t.id JOIN game g ON g.team = t.id WHERE g.id < 0;
SELECT sum(CASE p.goals WHEN 3 THEN 1 END), sum(CASE WHEN p.fee > 1.5 THEN g.score ELSE 0 END), sum(2147483647), sum(-2147483648), sum(t.rank * 1.50), count(t.spot), count(NULL) FROM team t LEFT JOIN player p ON p.team = t.id LEFT JOIN game g ON g.team = t.id;
SELECT sum(g.score * interval '1'), sum(g.score * float8 '1.5') FROM team t JOIN game g ON g.team = t.id;
SELECT t.budget::text, count(*), sum(t.budget * p.goals) FROM team t JOIN player p ON p.team = t.city GROUP BY 1;
SELECT p.term::text, p.weight::text, count(*) FROM player p JOIN game g ON g.team = p.team GROUP BY p.term::text, p.weight::text;
SELECT ((p.goals + 1)::int)::text, p.kit, count(*) FROM player p JOIN game g ON g.team = p.team GROUP BY (p.goals + 1)::int, p.kit;
SELECT extract(year FROM p.joined), count(*) FROM team t LEFT JOIN player p ON p.team = t.id GROUP BY 1;
SELECT coalesce(p.goals, 7) AS goals, count(*) FROM team t LEFT JOIN player p ON p.team = t.id GROUP BY 1;
SELECT p.goals, p.goals+1, grouping(p.goals + 1), count(*) FROM team t JOIN player p ON p.team = t.id GROUP BY ROLLUP (p.goals, p.goals + 1);

-- Distinct values of several branches, where a group of the block meets one key of theirs or many.
SELECT t.id, count(DISTINCT p.goals), sum(DISTINCT g.score), count(*) FROM team t LEFT JOIN player p ON p.team = t.id LEFT JOIN game g ON g.team = t.id GROUP BY t.id;
SELECT t.city, count(DISTINCT p.goals), avg(DISTINCT p.fee) FILTER (WHERE p.id > 1), count(DISTINCT g.score), count(*), sum(t.rank), avg(g.score) FROM team t LEFT JOIN player p ON p.team = t.id LEFT JOIN game g ON g.team = t.id GROUP BY t.city;
SELECT count(DISTINCT p.code), count(DISTINCT g.id), count(p.id) FROM team t JOIN player p ON p.team = t.id JOIN game g ON g.team = t.id GROUP BY ROLLUP (t.city);
SELECT count(DISTINCT p.tags), count(DISTINCT p.spot), count(DISTINCT g.id) FROM team t JOIN player p ON p.team = t.id JOIN game g ON g.team = t.id;
SELECT count(DISTINCT p.id) FROM team t JOIN player p ON p.team = length(t.budget::text) - 2 GROUP BY t.budget;

-- The empty grouping set, with space after it.
SELECT t.city, count(*) FROM team t JOIN game g ON g.team = t.id GROUP BY GROUPING SETS ( (t.city) , () ) ;

-- A constant that is rolled up is NULL wherever it stands.
SELECT 0, count(*) FROM team t JOIN game g ON g.team = t.id WHERE t.id < 0 GROUP BY ROLLUP (1);

-- a column that moves keeps its label at every depth, where JSON shows it
SELECT (SELECT to_json(r)::text FROM (SELECT t.code, p.goals) r) FROM team t JOIN player p ON p.team = t.id WHERE t.city = 2 OR p.goals = 0;
SELECT (SELECT to_json(r)::text FROM (SELECT t.city) r), count(*) FROM team t JOIN player p ON p.team = t.id GROUP BY t.city;
SELECT s.* FROM team t LEFT JOIN LATERAL (SELECT t.city, p.goals FROM player p WHERE p.id = t.id) s ON true ORDER BY t.id LIMIT 2;
SELECT l.score FROM team t JOIN (SELECT p.team, p.id AS who FROM player p JOIN venue v ON v.id = p.id) s ON s.team = t.id,
  LATERAL (SELECT s.who, g.score FROM ONLY game g WHERE g.id > 2 ORDER BY id DESC LIMIT 1) l;

-- labels that the server gives, which a sort key finds before a column
SELECT t.id, (SELECT sum(p.goals) AS city FROM player p WHERE p.team = t.id) FROM team t ORDER BY city DESC, id LIMIT 2;
SELECT t.id, CASE WHEN t.id > 2 THEN 0 ELSE t.city END FROM team t WHERE t.id > 0 ORDER BY city, id LIMIT 2;
SELECT p.id, goals::text, trim(leading 'x' FROM code), (spot).x, tags[1], joined AT TIME ZONE 'UTC', 1::float(3), (id, goals),
  CASE WHEN goals > 1 THEN 1 END, (goals + 1)::double precision, '1'::character varying(2), timestamp with time zone '2020-01-01',
  EXISTS (SELECT), (SELECT 1), (SELECT 1)::int, ARRAY[goals], current_date, extract(day FROM joined), goals IS NULL, -goals
FROM player p WHERE goals > 0 ORDER BY id LIMIT 3;

-- a filter that tells equal keys apart stays on its side of the grouping
SELECT t.id, w.n FROM team t JOIN (SELECT term, count(*) OVER (PARTITION BY term) AS n FROM player) w ON w.term = t.term AND w.term::text = t.term::text;
SELECT t.id, g.n FROM team t JOIN (SELECT budget, count(*) AS n FROM team GROUP BY budget) g ON g.budget = t.budget WHERE scale(g.budget) = 2 OR t.id = 3;
WITH w AS (SELECT budget, count(*) OVER (PARTITION BY budget) AS n FROM team WHERE id > 0) SELECT n FROM w WHERE scale(budget) = 1;
WITH w AS (SELECT nick, count(*) OVER (PARTITION BY nick) AS n FROM fan) SELECT n FROM w WHERE nick = 'jo' COLLATE "C" AND EXISTS (SELECT FROM w);

-- a subquery's value is a record, and can be subscripted or compared with a row
SELECT t.id FROM team t WHERE (SELECT (min(goals), max(goals)) FROM player p WHERE p.team = t.id) = (SELECT (min(score), max(score)) FROM game g WHERE g.team = t.id);
SELECT (SELECT array_agg(goals ORDER BY goals) FROM player p WHERE p.team = t.id GROUP BY p.team)[1] FROM team t;
SELECT t.id FROM team t WHERE ROW(t.rank + 2) = (SELECT max(goals) FROM player p WHERE p.team = t.id);
SELECT s.twice[1] FROM team t JOIN (SELECT p.team, array_cat(p.tags, p.tags) AS twice FROM player p JOIN venue v ON v.id = p.id) s ON s.team = t.id;

-- an aggregate stays in its query
SELECT (SELECT sum(s.factor * t.city) FROM (SELECT p.id, 3 AS factor FROM player p JOIN venue v ON v.id = p.id) s JOIN venue w ON w.id = s.id) FROM team t;
SELECT t.city, (t.id).count FROM team t JOIN player p ON p.team = t.id GROUP BY t.city;
SELECT DISTINCT n.count FROM generate_series(1, 3) n, player p WHERE p.team = 1;

-- an outer name in a CTE is the same where the CTE is read
SELECT t.id, (WITH w AS (SELECT p.id FROM player p JOIN venue v ON v.id = p.team WHERE p.goals > city),
  u AS (SELECT w.id FROM w JOIN team o ON o.id = 3) SELECT count(*) FROM u) FROM team t;

-- an operator keeps its schema
SELECT f.id FROM fan f WHERE f.handle OPERATOR(pg_catalog.=) ANY (SELECT g.handle FROM fan g WHERE g.id > f.id);

-- a merged column is its source, if the two are declared alike
SELECT team, p.team, count(*) FROM player p JOIN game g USING (team) WHERE p.goals = 0 OR g.score = 0 GROUP BY GROUPING SETS ((team), (p.team));
SELECT p.team, count(*) FROM player p JOIN game g USING (team) WHERE p.goals = 0 OR g.score = 0 GROUP BY team;
SELECT *, pg_typeof(id) FROM venue FULL JOIN game USING (id) NATURAL LEFT JOIN scorers WHERE town = 'Ulm' OR score = 3;
SELECT pg_typeof(rank), rank FROM team JOIN (SELECT id::int AS rank FROM venue) v USING (rank) WHERE city = 1 OR rank = 2;

-- constants keep their types, and become no positions
SELECT s.mask FROM team t JOIN (SELECT p.team, B'10' AS mask FROM player p JOIN venue v ON v.id = p.id) s ON s.team = t.id;
SELECT t.id FROM team t JOIN (SELECT p.team, -(2) AS n FROM player p JOIN venue v ON v.id = p.id) s ON s.team = t.id ORDER BY s.n, t.id;
SELECT t.city FROM team t ORDER BY (SELECT 1 FROM player p WHERE p.team = t.id ORDER BY count(*)), t.id DESC LIMIT 1;

-- COLLATE stays explicit
SELECT f.id, (SELECT count(*) FROM fan g WHERE g.id = f.id + 0 AND g.rank = f.rank HAVING max(g.motto COLLATE "default") = f.nick) FROM fan f;
SELECT f.id, (SELECT count(*) FROM fan g WHERE g.id = f.id HAVING max(g.motto COLLATE "default") = f.nick) FROM fan f;

-- a domain and a modifier survive
SELECT pg_typeof((SELECT max(goals)::small FROM player p WHERE p.team = t.id GROUP BY p.team)) FROM team t;
SELECT (SELECT sum(goals)::numeric(12, 2) FROM player p WHERE p.team = t.id GROUP BY p.team) FROM team t;

-- the server must accept the form
SELECT v.id, v.town, count(*) FROM venue v JOIN player p ON p.team = v.id WHERE v.id = 1 OR p.goals = 3 GROUP BY v.id;
SELECT t.id, p.id FROM team t LEFT JOIN player p ON p.id = t.id ORDER BY t.id, p.id LIMIT 9223372036854775806 OFFSET 2;
SELECT count(*) FROM fan f JOIN fan g ON g.bytewise = f.motto JOIN fan h ON h.local = f.motto;
SELECT seats, seen, count(*) FROM fan GROUP BY GROUPING SETS ((seats), (seen));

-- two copies of a subquery that the server must find equal
SELECT (SELECT max(p.goals) FROM player p WHERE p.team = t.city), count(*) FROM team t JOIN game g ON g.team = t.id
WHERE t.id = 1 OR g.score = 0 GROUP BY (SELECT max(p.goals) FROM player p WHERE p.team = t.city);
SELECT DISTINCT (SELECT count(*) FROM player p WHERE p.team = t.id) FROM team t ORDER BY (SELECT count(*) FROM player p WHERE p.team = t.id);

-- an aggregate of the outer query that stands in no SELECT of its own
SELECT DISTINCT (VALUES (sum(t.city))) FROM team t JOIN player p ON p.team = t.id;
SELECT t.id, (SELECT 1 UNION SELECT 2 ORDER BY 1 OFFSET count(t.city) - 1 LIMIT 1) FROM team t JOIN player p ON p.team = t.id GROUP BY t.id;
SELECT t.id, (SELECT max(j.score) FROM (game g JOIN venue v ON g.id >= count(t.city) AND g.id < 3) j) FROM team t JOIN player p ON p.team = t.id GROUP BY t.id;

-- an order must leave twin subqueries alike too
SELECT (SELECT count(*) FROM team t JOIN player p ON p.team = t.id JOIN game g ON g.team = t.id WHERE EXISTS (SELECT FROM venue v WHERE v.id = t.id)) FROM fan
GROUP BY ROLLUP ((SELECT count(*) FROM team t JOIN player p ON p.team = t.id JOIN game g ON g.team = t.id WHERE EXISTS (SELECT FROM venue v WHERE v.id = t.id)));

-- a name that we give, or take away, meets one of the user's
SELECT (SELECT to_jsonb(v) FROM (SELECT * FROM venue) v (v_2) WHERE v.town = 'Ulm') FROM team v JOIN game g ON g.team = v.id WHERE v.id = 1 OR g.score = 0;
SELECT (SELECT to_jsonb(street) FROM street) FROM street JOIN game g ON g.team = street.id WHERE street.id = 1 OR g.score = 0;
SELECT v.id, l.* FROM venue v JOIN game g ON g.id = v.id, LATERAL (SELECT * FROM venue v JOIN team USING (id) WHERE id > 1 ORDER BY v) l WHERE v.id = 1 OR g.score = 0;
SELECT (SELECT count(DISTINCT t.id) FROM team t LEFT JOIN game g ON g.team = dpsub_row.id) FROM venue dpsub_row;
SELECT (v).town FROM venue v (town, id) JOIN game g ON g.id = v.town WHERE v.town = 1 OR g.score = 0;
SELECT s.id FROM (SELECT id, '(0,9)'::tid AS ctid FROM team) s WHERE s.id = 4 OR EXISTS (SELECT FROM player p WHERE p.id = s.id AND ctid = '(0,1)');

-- spellings that are easily misread
SELECT u&u, é"e" FROM street "S" JOIN game g ON g.id = "S".id WHERE "S".id = 1 OR g.score = 0;
SELECT 1::"odd.type" FROM team t JOIN game g ON g.team = t.id WHERE t.id = 1 OR g.score = 0;
SELECT t.id FROM team t WHERE ROW(t.id) BETWEEN (SELECT min(goals) FROM player p WHERE p.team = t.id) AND (SELECT max(goals) FROM player p WHERE p.team = t.id);
SELECT t.id, s.n FROM team t, (SELECT term, count(*) AS n FROM player WHERE id < 3 GROUP BY 01) s WHERE s.term::text = '1 day' OR t.id = 1;

-- a key proves less than it seems to
SELECT p.id, q.team FROM player p LEFT JOIN player q ON q.id = p.id AND q.goals = p.goals;
SELECT unnest(tags || tags) AS tag, count(DISTINCT id) FROM player GROUP BY 1;
SELECT p.goals, q.goals, count(*) FROM player p JOIN player q ON q.team = p.team WHERE p.id < 3 AND q.id > 1 GROUP BY p.id, q.id;

-- the members of an IN list get one type once they no longer name its block
SELECT p.id FROM player p JOIN (SELECT team, max(fee) AS fee FROM player GROUP BY team) g ON g.team = p.team AND g.fee IN (p.fee, p.weight);
SELECT p.id FROM player p, (SELECT 9007199254740992 AS a, 0::float8 AS b FROM team t, team u WHERE t.id = u.id) s WHERE p.fee IN (s.a, s.b);

-- without its schema, an aggregate would find citext's overload
SELECT pg_catalog.max(f.handle) FROM fan f, team t GROUP BY ROLLUP (t.id);
SELECT t.id, pg_catalog.min(f.handle), count(DISTINCT p.id) FROM fan f, team t JOIN player p ON p.team = t.id GROUP BY t.id;

-- a condition that is wrapped for its estimate, or an array whose keys are counted
SELECT t.id, p.id FROM team t FULL JOIN player p ON p.team = t.id AND p.goals + 1 = 4 AND p.code ~ t.code;
SELECT t.id FROM team t, player p WHERE(t.id+p.id)=2 AND t.code LIKE p.code ESCAPE '!'AND t.code SIMILAR TO p.code;
SELECT t.id FROM team t JOIN generate_series(1, 3) g (n) ON g.n = t.id WHERE t.id = ANY (ARRAY((SELECT f.rank FROM fan f) ORDER BY 1));
SELECT t.id FROM team t JOIN generate_series(1, 3) g (n) ON g.n = t.id WHERE t.id = ANY (ARRAY(SELECT p.tags FROM player p WHERE p.id > 3 ORDER BY p.id));

-- USING merges a domain with its base type, whose arrays cannot be compared
SELECT 1 FROM team JOIN seat USING (id) JOIN player USING (id);

-- a subquery in the value that IN tests
SELECT 1 FROM team t JOIN player p ON true WHERE ((SELECT 1), p.team) IN (SELECT 1, g.team FROM game g) GROUP BY 1;
