CREATE TABLE item AS SELECT g AS id, g % 10 AS shelf, 'n' || g AS label FROM generate_series(1, 2000) g;
CREATE TABLE pair AS SELECT g AS first, g + 10 AS second, g AS score FROM generate_series(1, 200) g;
ANALYZE item, pair;
