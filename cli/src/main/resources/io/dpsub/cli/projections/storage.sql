-- Each new row of the table with a weight of 1, and each old one with -1. Nothing here can refuse a row.
-- In none of these tables does VACUUM take a lock that stops a writer or a standby's reader.
CREATE TABLE dpsub.{{name}}__changes (weight bigint, part oid{{#columns}}, {{copy}} {{copyType}}{{/columns}})
  USING heap WITH (vacuum_truncate = false);
-- The sums of the changes that were merged. The slot is a hash of the keys.
CREATE TABLE dpsub.{{name}}__rows (slot bigint, part oid{{#stored}}, {{column}} {{type}}{{collation}}{{/stored}})
  USING heap WITH (vacuum_truncate = false);
-- The estimates in a reader's EXPLAIN would tell of keys that were deleted after an ANALYZE.
ALTER TABLE dpsub.{{name}}__changes REPLICA IDENTITY FULL{{#columns}}, ALTER {{copy}} SET STATISTICS 0{{/columns}};
ALTER TABLE dpsub.{{name}}__rows REPLICA IDENTITY FULL{{#stored}}, ALTER {{column}} SET STATISTICS 0{{/stored}};

-- The witnesses that each part was built under. A row without any marks its part stale.
-- The row without a part has the view's ticket.
CREATE TABLE dpsub.{{name}}__state (part oid, shared text, own text, writer xid, ticket uuid)
  USING heap WITH (vacuum_truncate = false);
ALTER TABLE dpsub.{{name}}__state REPLICA IDENTITY FULL;

-- Each change as a group of its own. Whatever this script's search path, the operators are PostgreSQL's.
DO $dpsub$
DECLARE
  path pg_catalog.text := pg_catalog.current_setting('search_path');
BEGIN
  SET LOCAL search_path = pg_catalog, pg_temp;
  CREATE VIEW dpsub.{{name}}__signed AS {{>signed}} dpsub.{{name}}__changes) changes;
  PERFORM set_config('search_path', path, true);
END $dpsub$;

-- Unlike sum(), these cost next to nothing for a group of one row.
CREATE AGGREGATE dpsub.{{name}}__add(bigint) (SFUNC = pg_catalog.int8pl, STYPE = bigint, PARALLEL = SAFE);
CREATE AGGREGATE dpsub.{{name}}__add(numeric) (SFUNC = pg_catalog.numeric_add, STYPE = numeric, PARALLEL = SAFE);

