-- One step of dpsub.maintain(), in a transaction of its own. Returns the steps that must follow.
CREATE FUNCTION dpsub.{{name}}__maintain(step text) RETURNS text[]
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET lock_timeout = '100ms' SET row_security = off AS $dpsub$
DECLARE
  action text := split_part(step, ' ', 1);
  leaf regclass := nullif(split_part(step, ' ', 2), '')::oid;
  found_part record;
  installed name := (SELECT min(tgname) FROM pg_trigger
    WHERE tgrelid = leaf AND tgfoid = 'dpsub.{{name}}__write'::regproc);
  size bigint := pg_relation_size('dpsub.{{name}}__rows');
BEGIN
  -- Later DDL would not change the xmin of a witness that this transaction has written.
  IF pg_current_xact_id_if_assigned() IS NOT NULL OR current_setting('transaction_isolation') <> 'read committed' THEN
    RAISE invalid_transaction_state USING MESSAGE = 'use CALL dpsub.maintain(), outside a transaction';
  END IF;
  -- This excludes other steps, and neither readers nor writers.
  LOCK dpsub.{{name}}__state IN SHARE UPDATE EXCLUSIVE MODE;

  IF action = 'merge' THEN
    WITH taken AS (
      DELETE FROM dpsub.{{name}}__rows WHERE hash_record(ROW(part{{#groups}}, {{column}}{{/groups}})) IN (
        SELECT hash_record(ROW(part{{#groups}}, {{column}}{{/groups}})) FROM dpsub.{{name}}__rows WHERE NOT merged)
      RETURNING *)
    INSERT INTO dpsub.{{name}}__rows
    SELECT part, true{{#groups}}, {{column}}{{/groups}}{{#totals}}, sum({{column}}){{/totals}}
    FROM taken GROUP BY part{{#groups}}, {{column}}{{/groups}} HAVING sum(weight) > 0;
    RETURN '{shrink,survey}';
  ELSIF action = 'shrink' THEN
    -- After a bulk write, readers would scan empty pages for ever. This makes every part stale.
    IF size > 16e6 AND size > (SELECT sum(pg_relation_size(part)) / 20 FROM dpsub.{{name}}__parts())
        AND size > (SELECT coalesce(10 * sum(pg_column_size(r)), 0) FROM dpsub.{{name}}__rows r) THEN
      TRUNCATE dpsub.{{name}}__rows;
    END IF;
    RETURN NULL;
  ELSIF action = 'survey' THEN
    RETURN ARRAY(
      WITH wanted AS (SELECT * FROM dpsub.{{name}}__parts() WHERE problem IS NULL)
      SELECT 'arm ' || part FROM wanted WHERE NOT covered
      UNION ALL
      SELECT 'release ' || part FROM (
        SELECT part FROM dpsub.{{name}}__state
        UNION SELECT tgrelid FROM pg_trigger WHERE tgfoid = 'dpsub.{{name}}__write'::regproc
        EXCEPT SELECT part FROM wanted) strays);
  END IF;

  SELECT * INTO found_part FROM dpsub.{{name}}__parts() WHERE part = leaf AND problem IS NULL;
  IF action = 'release' AND NOT FOUND THEN
    DELETE FROM dpsub.{{name}}__rows WHERE part = leaf;
    DELETE FROM dpsub.{{name}}__state WHERE part = leaf;
    IF installed IS NOT NULL AND (SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = leaf) THEN
      EXECUTE format('DROP TRIGGER %I ON %s', installed, leaf);
    END IF;
  ELSIF found_part.shared IS NULL OR found_part.covered THEN
    RETURN NULL;
  ELSIF found_part.armed AND EXISTS (SELECT FROM dpsub.{{name}}__state
      WHERE part = leaf AND shared = found_part.shared) THEN
    -- The witnesses were read before the snapshot of the rows, so a change in between leaves it stale.
    DELETE FROM dpsub.{{name}}__state WHERE part = leaf;
    EXECUTE 'WITH gone AS (DELETE FROM dpsub.{{name}}__rows WHERE part = $1)
      INSERT INTO dpsub.{{name}}__rows SELECT $1, true, ' || {{>aggregates}} || leaf || {{>grouping}} USING leaf::oid;
    INSERT INTO dpsub.{{name}}__state VALUES (leaf, found_part.shared, found_part.own);
    -- A copy of this row, as from a dump, has another xmin.
    UPDATE dpsub.{{name}}__state SET writer = xmin WHERE part = leaf AND own IS NOT NULL;
    ALTER TABLE dpsub.{{name}}__state ALTER part SET STATISTICS -1; -- See the trigger's function.
    ANALYZE (SKIP_LOCKED) dpsub.{{name}}__rows;
  ELSIF action = 'arm' THEN
    -- Also waits for the writers who began under other shared witnesses.
    EXECUTE format('LOCK %s IN SHARE ROW EXCLUSIVE MODE', leaf);
    IF NOT found_part.armed THEN
      installed := coalesce(installed, 'dpsub_projection_{{name}}');
      EXECUTE format('CREATE OR REPLACE TRIGGER %I AFTER INSERT OR UPDATE OR DELETE ON %s
        FOR EACH ROW EXECUTE FUNCTION dpsub.{{name}}__write()', installed, leaf);
      EXECUTE format('ALTER TABLE %s ENABLE ALWAYS TRIGGER %I', leaf, installed);
    END IF;
    INSERT INTO dpsub.{{name}}__state VALUES (leaf, found_part.shared);
    RETURN ARRAY['build ' || leaf::oid];
  END IF;
  RETURN NULL;
END $dpsub$;

