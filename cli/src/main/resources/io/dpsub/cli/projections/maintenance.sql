-- One step of dpsub.maintain(), in a transaction of its own. Returns the steps that must follow.
CREATE FUNCTION dpsub.{{name}}__maintain(step text) RETURNS text[]
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET lock_timeout = '100ms' SET row_security = off SET enable_nestloop = off SET jit = off AS $dpsub$
DECLARE
  action text := split_part(step, ' ', 1);
  leaf regclass := nullif(split_part(step, ' ', 2), '')::oid;
  found_part record;
  installed name := (SELECT min(tgname) FROM pg_trigger
    WHERE tgrelid = leaf AND tgfoid = 'dpsub.{{name}}__write'::regproc);
  size bigint := pg_relation_size('dpsub.{{name}}__rows') + pg_relation_size('dpsub.{{name}}__changes');
  parts oid[];
BEGIN
  -- Later DDL would not change the xmin of a witness that this transaction has written.
  IF pg_current_xact_id_if_assigned() IS NOT NULL OR current_setting('transaction_isolation') <> 'read committed' THEN
    RAISE invalid_transaction_state USING MESSAGE = 'use CALL dpsub.maintain(), outside a transaction';
  END IF;
  -- This excludes other steps, and neither readers nor writers.
  LOCK dpsub.{{name}}__state IN SHARE UPDATE EXCLUSIVE MODE;

  IF action = 'merge' AND NOT EXISTS (SELECT FROM dpsub.{{name}}__changes) THEN
    RETURN '{shrink,survey}';
  ELSIF action = 'shrink' THEN
    -- After a bulk write, readers would scan empty pages for ever. This makes every part stale.
    IF size > 16e6 AND size > (SELECT sum(pg_relation_size(part)) / 20 FROM dpsub.{{name}}__parts())
        AND size > (SELECT coalesce(10 * sum(pg_column_size(r)), 0) FROM dpsub.{{name}}__rows r) THEN
      TRUNCATE dpsub.{{name}}__rows, dpsub.{{name}}__changes;
    END IF;
    RETURN NULL;
  ELSIF action = 'survey' THEN
    RETURN ARRAY(
      WITH wanted AS (SELECT * FROM dpsub.{{name}}__parts() WHERE problem IS NULL)
      SELECT 'arm ' || part FROM wanted WHERE NOT covered
      UNION ALL
      SELECT 'release ' || part FROM (
        SELECT part FROM dpsub.{{name}}__state WHERE part IS NOT NULL
        UNION SELECT part FROM dpsub.{{name}}__changes
        UNION SELECT tgrelid FROM pg_trigger WHERE tgfoid = 'dpsub.{{name}}__write'::regproc
        EXCEPT SELECT part FROM wanted) strays);
  END IF;

  BEGIN
    parts := ARRAY(SELECT part FROM dpsub.{{name}}__parts() WHERE covered AND action = 'merge');
    SELECT * INTO found_part FROM dpsub.{{name}}__parts() WHERE part = leaf AND problem IS NULL AND action <> 'merge';
    RAISE 'unlock';
  EXCEPTION WHEN raise_exception THEN NULL; -- That lets go of the other partitions, for which DDL would wait.
  END;
  IF action = 'merge' THEN
    BEGIN
      WITH taken AS (DELETE FROM dpsub.{{name}}__changes WHERE part = ANY (parts) RETURNING *),
        changed AS ({{>signed}} taken) changes),
        summed AS (DELETE FROM dpsub.{{name}}__rows WHERE (slot, part) IN (SELECT slot, part FROM changed) RETURNING *)
      INSERT INTO dpsub.{{name}}__rows SELECT slot, part, {{>sums}}
      FROM (TABLE changed UNION ALL TABLE summed) r GROUP BY slot, part{{>live}};
    EXCEPTION WHEN data_exception THEN
      -- A value at the end of its type's range would fail each merge, even after its row has gone.
      INSERT INTO dpsub.{{name}}__state (part) SELECT DISTINCT part FROM dpsub.{{name}}__changes WHERE part = ANY (parts);
    END;
  ELSIF action = 'release' AND found_part.part IS NULL THEN
    DELETE FROM dpsub.{{name}}__rows WHERE part = leaf;
    DELETE FROM dpsub.{{name}}__changes WHERE part = leaf;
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
    -- The view finds the parts of the merged rows in the state, so rows without one must go too.
    EXECUTE 'WITH gone AS (DELETE FROM dpsub.{{name}}__rows
          WHERE part = $1 OR part NOT IN (SELECT part FROM dpsub.{{name}}__state WHERE part IS NOT NULL)),
        taken AS (DELETE FROM dpsub.{{name}}__changes WHERE part = $1)
      INSERT INTO dpsub.{{name}}__rows SELECT {{>slot}}, $1, *
      FROM (SELECT ' || {{>aggregates}} || leaf || {{>grouping}} || ') built' USING leaf::oid;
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
  -- A ticket that someone has seen, as in a dump, does not last.
  DELETE FROM dpsub.{{name}}__state WHERE part IS NULL;
  INSERT INTO dpsub.{{name}}__state (ticket) VALUES (gen_random_uuid());
  RETURN CASE action WHEN 'merge' THEN ARRAY['shrink', 'survey'] END;
END $dpsub$;

