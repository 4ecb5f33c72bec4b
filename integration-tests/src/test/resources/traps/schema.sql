CREATE DOMAIN small AS int CHECK (VALUE < 100);
CREATE TYPE pair AS (x int, y int);
CREATE TYPE size AS ENUM ('s', 'm', 'l');
CREATE TABLE team (id int PRIMARY KEY, city int, code varchar(3), budget numeric, rank small NOT NULL,
  tags int[], spot pair, kit size, info json, founded date, term interval);
INSERT INTO team VALUES
  (1, 1, 'x', 1.0, 1, '{1,NULL}', (1, NULL), 's', '{}', '2020-01-01', '1 day'),
  (2, 1, 'x ', 1.00, 2, '{1}', (NULL, NULL), 'm', '[]', '2020-01-02', '24 hours'),
  (3, 2, 'y', 2, 2, NULL, NULL, NULL, NULL, NULL, '2 days'),
  (4, NULL, NULL, NULL, 3, '{}', (2, 2), 'l', '1', '2020-01-01', NULL);
CREATE TABLE player (id int PRIMARY KEY, team int, goals int, code char(3), weight float8, fee bigint,
  tags int[], spot pair, kit size, joined timestamp, term interval);
INSERT INTO player VALUES
  (1, 1, 0, 'x', 0, 9007199254740992, '{1,NULL}', (1, NULL), 's', '2020-01-01', '1 day'),
  (2, 1, 3, 'y', '-0', 9007199254740993, '{2}', (NULL, NULL), 's', '2020-01-01 10:00', '24 hours'),
  (3, 2, 3, 'x', 'NaN', 9223372036854775807, '{}', (2, 3), 'm', '2020-01-02', '1 month'),
  (4, 2, NULL, NULL, 1.5, 9223372036854775807, '{1}', (5, 5), NULL, NULL, '30 days'),
  (5, NULL, 1, 'z', NULL, NULL, '{3}', (6, 6), 'l', '2020-01-03', NULL),
  (6, 9, 2, 'x', 9007199254740992, 1, '{4}', (7, 7), 'l', '2020-01-01', '1 day');
CREATE TABLE game (id int, team int, score int);
INSERT INTO game VALUES (1, 1, 1), (1, 1, 1), (2, 2, 0), (3, 2, NULL), (4, NULL, 2), (5, 3, 3);
CREATE TABLE old_game () INHERITS (game);
INSERT INTO old_game VALUES (9, 1, 3);
CREATE VIEW scorers AS SELECT team, count(*) AS n, max(goals) AS best FROM player GROUP BY team;
CREATE COLLATION any_case (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
CREATE TABLE fan (id int, nick text COLLATE any_case, bytewise text COLLATE "C", local text COLLATE "und-x-icu",
  motto text, seats bit(2), seen xid, dues numeric(12, 2), rank small);
INSERT INTO fan VALUES (1, 'Jo', 'x', 'x', 'x', '01', '7', 1.5, 1), (2, 'JO', 'y', 'y', 'y', '10', '7', 2, 2),
  (3, 'jo', 'x', 'y', 'Jo', '10', '8', 2, 2);
CREATE EXTENSION citext;
ALTER TABLE fan ADD handle citext;
UPDATE fan SET handle = nick;
CREATE TABLE venue (id int PRIMARY KEY, town text);
CREATE TABLE old_venue () INHERITS (venue);
INSERT INTO venue VALUES (1, 'Ulm'), (2, 'Graz');
INSERT INTO old_venue VALUES (9, 'Linz');
CREATE TABLE street (id int, street_2 text, u int, é int);
INSERT INTO street VALUES (1, 'rear', 3, 4);
CREATE DOMAIN "odd.type" AS int;
ANALYZE;

CREATE TABLE seat AS SELECT CAST(id AS small) AS id FROM team;
ANALYZE seat;
