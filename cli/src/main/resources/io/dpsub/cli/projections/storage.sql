-- Signed partial aggregates. Nothing here can refuse a row, and VACUUM takes no lock that stops one.
CREATE TABLE dpsub.{{name}}__rows (
  part oid, merged boolean{{#stored}}, {{column}} {{type}}{{collation}}{{/stored}}
) USING heap WITH (vacuum_truncate = false);
-- The estimates in a reader's EXPLAIN would tell of keys that were deleted after an ANALYZE.
ALTER TABLE dpsub.{{name}}__rows REPLICA IDENTITY FULL{{#stored}}, ALTER {{column}} SET STATISTICS 0{{/stored}};

-- The witnesses that each part was built under. A row without any marks its part stale.
CREATE TABLE dpsub.{{name}}__state (part oid, shared text, own text, writer xid)
  USING heap WITH (vacuum_truncate = false);
ALTER TABLE dpsub.{{name}}__state REPLICA IDENTITY FULL;

-- Unlike sum(), these cost next to nothing for a group of one row.
CREATE AGGREGATE dpsub.{{name}}__add(bigint) (SFUNC = pg_catalog.int8pl, STYPE = bigint, PARALLEL = SAFE);
CREATE AGGREGATE dpsub.{{name}}__add(numeric) (SFUNC = pg_catalog.numeric_add, STYPE = numeric, PARALLEL = SAFE);

