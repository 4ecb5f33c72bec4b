-- The dpsub projection sales, in format 1. Run this in one transaction, as the table's owner.
-- It is stale, and writes nothing, until CALL dpsub.maintain() builds it.
DO $dpsub$
BEGIN
  IF pg_catalog.to_regnamespace('dpsub') IS NULL THEN
    IF pg_catalog.to_regrole('dpsub') IS NOT NULL THEN
      RAISE feature_not_supported USING MESSAGE = 'a schema dpsub would come first in the default search path '
        'of the role dpsub: give that role a search_path without "$user", then create the schema yourself';
    END IF;
    CREATE SCHEMA dpsub;
    COMMENT ON SCHEMA dpsub IS 'Projections of dpsub';
    GRANT USAGE ON SCHEMA dpsub TO PUBLIC;
  END IF;
  IF pg_catalog.to_regprocedure('dpsub.maintain(text)') IS NULL THEN
    -- A procedure that commits can have neither its owner's rights nor a search path of its own.
    CREATE PROCEDURE dpsub.maintain(projection text DEFAULT NULL) LANGUAGE plpgsql AS $maintain$
    DECLARE
      routine pg_catalog.text;
      steps pg_catalog.text[];
      step pg_catalog.text;
      further pg_catalog.text[];
    BEGIN
      FOREACH routine IN ARRAY ARRAY(
        SELECT proname::pg_catalog.text FROM pg_catalog.pg_proc
        WHERE pronamespace OPERATOR(pg_catalog.=) 'dpsub'::pg_catalog.regnamespace AND prosecdef
          AND proargtypes OPERATOR(pg_catalog.=) '25' -- Of text: no other function can take the call.
          AND pg_catalog.has_function_privilege(oid, 'EXECUTE')
          AND proname OPERATOR(pg_catalog.~) pg_catalog.format('^%s__maintain$', coalesce(projection, '.+'))
        ORDER BY 1)
      LOOP
        steps := '{merge}';
        WHILE steps[1] IS NOT NULL LOOP
          step := steps[1];
          steps := steps[2:];
          COMMIT;
          SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
          BEGIN
            EXECUTE pg_catalog.format('SELECT dpsub.%I($1)', routine) INTO further USING step;
            steps := pg_catalog.array_cat(further, steps);
          EXCEPTION
            WHEN lock_not_available THEN RAISE NOTICE '%(%) gave way to a lock', routine, step;
            WHEN OTHERS THEN RAISE WARNING '%(%) failed: %', routine, step, SQLERRM;
          END;
        END LOOP;
      END LOOP;
    END $maintain$;
    GRANT EXECUTE ON PROCEDURE dpsub.maintain TO PUBLIC;
  END IF;
END $dpsub$;

-- Signed partial aggregates. Nothing here can refuse a row, and VACUUM takes no lock that stops one.
CREATE TABLE dpsub.sales__rows (
  part oid, merged boolean, key1 int4, key2 varchar COLLATE "C", shape text COLLATE "C", weight bigint, count1 bigint, sum1 bigint, count2 bigint, sum2 numeric, count3 bigint, sum3 numeric
) USING heap WITH (vacuum_truncate = false);
-- The estimates in a reader's EXPLAIN would tell of keys that were deleted after an ANALYZE.
ALTER TABLE dpsub.sales__rows REPLICA IDENTITY FULL, ALTER key1 SET STATISTICS 0, ALTER key2 SET STATISTICS 0, ALTER shape SET STATISTICS 0, ALTER weight SET STATISTICS 0, ALTER count1 SET STATISTICS 0, ALTER sum1 SET STATISTICS 0, ALTER count2 SET STATISTICS 0, ALTER sum2 SET STATISTICS 0, ALTER count3 SET STATISTICS 0, ALTER sum3 SET STATISTICS 0;

-- The witnesses that each part was built under. A row without any marks its part stale.
CREATE TABLE dpsub.sales__state (part oid, shared text, own text, writer xid)
  USING heap WITH (vacuum_truncate = false);
ALTER TABLE dpsub.sales__state REPLICA IDENTITY FULL;

-- Unlike sum(), these cost next to nothing for a group of one row.
CREATE AGGREGATE dpsub.sales__add(bigint) (SFUNC = pg_catalog.int8pl, STYPE = bigint, PARALLEL = SAFE);
CREATE AGGREGATE dpsub.sales__add(numeric) (SFUNC = pg_catalog.numeric_add, STYPE = numeric, PARALLEL = SAFE);

CREATE FUNCTION dpsub.sales__write() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $dpsub$
DECLARE
  fits boolean;
  added record;
  removed record;
BEGIN
  -- This block writes nothing, so it takes no transaction id and counts as no subtransaction.
  -- Naming the state makes each session plan an expression anew after a rebuild, as for another enum.
  -- The expressions are few and large, since each transaction prepares each of them again.
  BEGIN
    IF TG_OP = 'UPDATE' THEN
      IF 'dpsub.sales__state'::regclass IS NOT NULL
          AND record_image_eq(ROW(0, NEW."shop", NEW."kind", NEW."qty", NEW."price", NEW."loose"), ROW(0, OLD."shop", OLD."kind", OLD."qty", OLD."price", OLD."loose")) THEN
        RETURN NULL;
      END IF;
    END IF;
    fits := 'dpsub.sales__state'::regclass IS NOT NULL
      AND has_table_privilege('dpsub.sales__rows'::regclass, 'INSERT')
      AND has_table_privilege(TG_RELID, 'SELECT')
      AND pg_typeof(NEW."shop") = '"int4"'::regtype
      AND pg_typeof(NEW."kind") = '"varchar"'::regtype
      AND pg_typeof(NEW."qty") = '"int4"'::regtype
      AND pg_typeof(NEW."price") = '"numeric"'::regtype
      AND pg_typeof(NEW."loose") = '"numeric"'::regtype;
    IF fits AND TG_OP <> 'DELETE' THEN
      added := ROW(
        ((NEW."shop"))::int4,
        (((NEW."kind" COLLATE "C")))::varchar,
        (nullif(rtrim(concat(CASE WHEN scale((NEW."qty" * NEW."price")) IS NULL THEN ((NEW."qty" * NEW."price"))::text END, ',', CASE WHEN scale((NEW."loose")) IS NULL THEN ((NEW."loose"))::text ELSE nullif(scale((NEW."loose")), 0)::text END), ','), ''))::text,
        (1::bigint)::bigint,
        (num_nonnulls((NEW."qty"))::bigint)::bigint,
        (coalesce((NEW."qty")::bigint, 0))::bigint,
        (num_nonnulls((NEW."qty" * NEW."price"))::bigint)::bigint,
        (coalesce((NEW."qty" * NEW."price")::numeric, 0))::numeric,
        (num_nonnulls((NEW."loose"))::bigint)::bigint,
        (coalesce((NEW."loose")::numeric, 0))::numeric,
        'dpsub.sales__state'::regclass);
    END IF;
    IF fits AND TG_OP <> 'INSERT' THEN
      removed := ROW(
        ((OLD."shop"))::int4,
        (((OLD."kind" COLLATE "C")))::varchar,
        (nullif(rtrim(concat(CASE WHEN scale((OLD."qty" * OLD."price")) IS NULL THEN ((OLD."qty" * OLD."price"))::text END, ',', CASE WHEN scale((OLD."loose")) IS NULL THEN ((OLD."loose"))::text ELSE nullif(scale((OLD."loose")), 0)::text END), ','), ''))::text,
        (-1::bigint)::bigint,
        (-num_nonnulls((OLD."qty"))::bigint)::bigint,
        (coalesce(-(OLD."qty")::bigint, 0))::bigint,
        (-num_nonnulls((OLD."qty" * OLD."price"))::bigint)::bigint,
        (coalesce(CASE WHEN scale((OLD."qty" * OLD."price")) IS NULL THEN (OLD."qty" * OLD."price") ELSE -(OLD."qty" * OLD."price") END, 0))::numeric,
        (-num_nonnulls((OLD."loose"))::bigint)::bigint,
        (coalesce(CASE WHEN scale((OLD."loose")) IS NULL THEN (OLD."loose") ELSE -(OLD."loose") END, 0))::numeric,
        'dpsub.sales__state'::regclass);
    END IF;
  EXCEPTION WHEN OTHERS THEN
    fits := false;
  END;
  IF fits THEN
    IF TG_OP <> 'DELETE' THEN
      INSERT INTO dpsub.sales__rows VALUES (TG_RELID, false, added.f1, added.f2, added.f3, added.f4, added.f5, added.f6, added.f7, added.f8, added.f9, added.f10);
    END IF;
    IF TG_OP <> 'INSERT' THEN
      INSERT INTO dpsub.sales__rows VALUES (TG_RELID, false, removed.f1, removed.f2, removed.f3, removed.f4, removed.f5, removed.f6, removed.f7, removed.f8, removed.f9, removed.f10);
    END IF;
  ELSIF has_schema_privilege(to_regnamespace('dpsub'), 'USAGE') THEN
    -- Whatever keeps this row out has changed a witness.
    IF has_table_privilege(to_regclass('dpsub.sales__state'), 'INSERT') THEN
      INSERT INTO dpsub.sales__state (part) VALUES (TG_RELID);
    END IF;
  END IF;
  RETURN NULL;
END $dpsub$;

-- Each partition, or the table itself, with its witnesses as they are now: NULL while one is being
-- changed, or has been since the snapshot. Shared are those whose change waits for no writer.
CREATE FUNCTION dpsub.sales__parts()
RETURNS TABLE (root oid, part oid, shared text, own text, armed boolean, covered boolean, problem text)
LANGUAGE plpgsql STABLE PARALLEL RESTRICTED SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_nestloop = on SET jit = off
SET quote_all_identifiers = off AS $dpsub$
#variable_conflict use_column
DECLARE
  target oid;
  distributed boolean := false;
  horizon xid8 := pg_snapshot_xmax(pg_current_snapshot());
BEGIN
  IF has_schema_privilege(to_regnamespace('public'), 'USAGE') THEN
    target := to_regclass('public.sale');
  END IF;
  IF to_regclass('pg_catalog.pg_dist_partition') IS NOT NULL THEN
    distributed := EXISTS (SELECT FROM pg_catalog.pg_dist_partition WHERE logicalrelid = target);
  END IF;
  RETURN QUERY
  WITH tree AS (SELECT relid::oid, isleaf FROM pg_partition_tree(target))
  SELECT target, leaf, w.shared, w.own,
    (SELECT count(*) = 1 AND every(tgenabled = 'A' AND tgtype = 29 AND tgqual IS NULL AND tgattr = '')
     FROM pg_trigger WHERE tgrelid = leaf AND tgfoid = 'dpsub.sales__write'::regproc),
    p.problem IS NULL AND (
      SELECT every(((s.shared, s.own) = (w.shared, w.own) AND s.writer = s.xmin) IS TRUE) IS TRUE
      FROM dpsub.sales__state s WHERE s.part = leaf),
    p.problem
  FROM (SELECT relid FROM tree WHERE isleaf UNION ALL SELECT target WHERE NOT EXISTS (SELECT FROM tree)) leaves(leaf),
  LATERAL (
    SELECT CASE WHEN every(settled) THEN string_agg(version, ' ' ORDER BY version) FILTER (WHERE common) END AS shared,
      pg_relation_filenode(leaf) || ' ' || string_agg(version, ' ' ORDER BY version) FILTER (WHERE NOT common) AS own
    FROM (
      SELECT common, id || ':' || xmin AS version, CASE WHEN xmax = '0' THEN true ELSE coalesce(pg_xact_status(
        (horizon::text::bigint + age(xid(horizon)) - age(xmax))::text::xid8), 'aborted') = 'aborted' END AS settled
      FROM (
        SELECT false, oid::text, xmin, xmax FROM pg_class WHERE oid = leaf
        UNION ALL SELECT false, attnum::text, xmin, xmax FROM pg_attribute
          WHERE attrelid = leaf AND attname = ANY (ARRAY['shop', 'kind', 'qty', 'price', 'loose']::name[])
        UNION ALL SELECT false, oid::text, xmin, xmax FROM pg_trigger
          WHERE tgrelid = leaf AND tgfoid = 'dpsub.sales__write'::regproc
        UNION ALL SELECT true, oid::text, xmin, xmax FROM pg_proc WHERE oid = 'dpsub.sales__write'::regproc
        UNION ALL SELECT true, oid::text, xmin, xmax FROM pg_namespace WHERE nspname = 'dpsub'
        UNION ALL SELECT true, oid || '/' || pg_relation_filenode(oid), xmin, xmax FROM pg_class
          WHERE oid IN ('dpsub.sales__rows'::regclass, 'dpsub.sales__state'::regclass)
        
      ) witness(common, id, xmin, xmax)) versions) w,
  LATERAL (
    SELECT coalesce(
      CASE WHEN target IS NULL THEN 'the table does not exist' WHEN distributed THEN 'the table is distributed' END,
      (SELECT min(c.relname || ' ' || coalesce(CASE WHEN c.relkind = 'f' THEN 'is a foreign table'
  WHEN c.relkind NOT IN ('r', 'p') THEN 'is not a table'
  WHEN c.relpersistence <> 'p' THEN 'is unlogged or temporary'
  WHEN c.relrowsecurity THEN 'has row security'
  WHEN c.relkind = 'r' AND c.relhassubclass THEN 'is an inheritance parent'
  WHEN c.relkind = 'r' AND c.relam <> 2 THEN 'is not stored as a heap'
  WHEN c.oid < 16384 THEN 'is a system table' END,
         CASE WHEN NOT pg_has_role(c.relowner, 'USAGE') THEN 'has another owner' END))
       FROM pg_class c WHERE c.oid IN (target, leaf)),
      CASE WHEN NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = leaf AND attname = 'shop'
          AND format_type(atttypid, atttypmod) = 'integer' AND attgenerated <> 'v'
          AND attcollation::regcollation::text = '-')
        THEN 'the column ' || 'shop' || ' is gone or has another type' END,
      CASE WHEN NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = leaf AND attname = 'kind'
          AND format_type(atttypid, atttypmod) = 'character varying(8)' AND attgenerated <> 'v'
          AND attcollation::regcollation::text = '"default"')
        THEN 'the column ' || 'kind' || ' is gone or has another type' END,
      CASE WHEN NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = leaf AND attname = 'qty'
          AND format_type(atttypid, atttypmod) = 'integer' AND attgenerated <> 'v'
          AND attcollation::regcollation::text = '-')
        THEN 'the column ' || 'qty' || ' is gone or has another type' END,
      CASE WHEN NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = leaf AND attname = 'price'
          AND format_type(atttypid, atttypmod) = 'numeric(9,2)' AND attgenerated <> 'v'
          AND attcollation::regcollation::text = '-')
        THEN 'the column ' || 'price' || ' is gone or has another type' END,
      CASE WHEN NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = leaf AND attname = 'loose'
          AND format_type(atttypid, atttypmod) = 'numeric' AND attgenerated <> 'v'
          AND attcollation::regcollation::text = '-')
        THEN 'the column ' || 'loose' || ' is gone or has another type' END,
      CASE WHEN EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = 'dpsub.sales__rows'::regclass)
        THEN 'a subscription writes into the projection' END,
      -- Rights that come with a role could lapse, and leave no witness.
      CASE WHEN NOT (SELECT rolsuper OR EXISTS (
            SELECT FROM pg_namespace, aclexplode(coalesce(nspacl, acldefault('n', nspowner)))
            WHERE nspname = 'dpsub' AND grantee IN (0, r.oid) AND privilege_type = 'USAGE')
          FROM pg_roles r WHERE rolname = current_user)
        THEN 'its owner has no USAGE of its own on the schema dpsub' END,
      (SELECT min(relname || ' has another owner') FROM pg_class
       WHERE oid IN ('dpsub.sales__rows'::regclass, 'dpsub.sales__state'::regclass)
         AND pg_get_userbyid(relowner) <> current_user)) AS problem
    OFFSET 0) p;
END $dpsub$;

-- An error unless the caller may read the table, which is found by its name if none is given.
-- IMMUTABLE makes the planner run the view's call, since even a plan's estimates tell of the keys.
CREATE FUNCTION dpsub.sales__readable(target oid) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp AS $dpsub$
BEGIN
  IF has_schema_privilege('public', 'USAGE') THEN
    target := coalesce(target, to_regclass('public.sale'));
    IF target IS NULL THEN
      RAISE undefined_object USING MESSAGE = 'projection sales is stale (dpsub.stale_catalog)';
    ELSIF has_table_privilege(target, 'SELECT') AND NOT row_security_active(target) THEN
      RETURN true;
    END IF;
  END IF;
  RAISE insufficient_privilege USING MESSAGE = 'permission denied for the table of projection sales';
END $dpsub$;

-- The parts that the caller may take from the projection. Never none: that is an error.
CREATE FUNCTION dpsub.sales__covered() RETURNS oid[]
LANGUAGE plpgsql STABLE PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp AS $dpsub$
DECLARE
  target oid;
  parts oid[];
BEGIN
  SELECT min(root), array_agg(part) FILTER (WHERE covered) INTO target, parts FROM dpsub.sales__parts();
  -- A plan outlives a change of rights. With a variable for its argument, this call runs each time.
  PERFORM dpsub.sales__readable(target);
  IF current_setting('transaction_isolation') = 'serializable' THEN
    -- Its predicate locks would make writers fail that the table alone lets through.
    RAISE feature_not_supported USING MESSAGE = 'projection sales is not read under SERIALIZABLE';
  ELSIF parts IS NULL THEN
    RAISE undefined_object USING MESSAGE = 'projection sales is stale (dpsub.stale_catalog)';
  END IF;
  RETURN parts;
END $dpsub$;

-- The other partitions, read with the caller's own rights and user mappings.
CREATE FUNCTION dpsub.sales__raw(covered oid[])
RETURNS TABLE (part oid, key1 int4, key2 varchar, shape text, weight bigint, count1 bigint, sum1 bigint, count2 bigint, sum2 numeric, count3 bigint, sum3 numeric)
LANGUAGE plpgsql STABLE PARALLEL RESTRICTED ROWS 1 SET search_path = pg_catalog, pg_temp
SET DateStyle = ISO SET extra_float_digits = 3 AS $dpsub$
DECLARE
  target regclass := to_regclass('public.sale');
  leaf regclass;
BEGIN
  FOR leaf IN SELECT relid FROM pg_partition_tree(target) WHERE isleaf AND relid <> ALL (covered) LOOP
    RETURN QUERY EXECUTE 'SELECT 0::oid, ' || $dpsub_sql$input1, input2, nullif(rtrim(concat(CASE WHEN scale(input3) IS NULL THEN (input3)::text END, ',', CASE WHEN scale(input4) IS NULL THEN (input4)::text ELSE nullif(scale(input4), 0)::text END), ','), ''), count(*), count(input5), coalesce(sum(input5), 0), count(input3), coalesce(sum(input3), 0), count(input4), coalesce(sum(input4), 0)
      FROM (SELECT ("shop") AS input1, (("kind" COLLATE "C")) AS input2, ("qty" * "price") AS input3, ("loose") AS input4, ("qty") AS input5 FROM $dpsub_sql$ || CASE
      WHEN (SELECT has_schema_privilege(relnamespace, 'USAGE') FROM pg_class WHERE oid = leaf)
        AND has_table_privilege(leaf, 'SELECT') AND NOT row_security_active(leaf) THEN leaf::text
      ELSE format('%s WHERE tableoid = %s AND %s',
        target, leaf::oid, coalesce(pg_get_partition_constraintdef(leaf), 'true'))
      END || $dpsub_sql$) r GROUP BY (), input1, input2, nullif(rtrim(concat(CASE WHEN scale(input3) IS NULL THEN (input3)::text END, ',', CASE WHEN scale(input4) IS NULL THEN (input4)::text ELSE nullif(scale(input4), 0)::text END), ','), '') HAVING count(*) > 0$dpsub_sql$;
  END LOOP;
END $dpsub$;

-- Only a negative row can hold a deleted value, so without one nothing needs adding up.
-- With one, OFFSET 0 holds a reader's conditions back: EXPLAIN would count the rows that meet them.
CREATE VIEW dpsub."sales" WITH (security_barrier) AS
WITH covered AS MATERIALIZED (
  SELECT dpsub.sales__covered() AS parts, EXISTS (SELECT FROM dpsub.sales__rows WHERE weight < 0) AS signed)
SELECT true AS is_635ebe8d, key1::integer AS key1, key2::character varying(8) COLLATE pg_catalog."default" AS key2,
  weight AS weight,
  count1 AS count1,
  CASE WHEN count1 > 0 THEN sum1 END AS sum1,
  count2 AS count2,
  CASE WHEN count2 > 0 THEN sum2 END AS sum2,
  count3 AS count3,
  CASE WHEN count3 > 0 THEN sum3 END AS sum3
FROM (
  SELECT key1, key2, shape, weight, count1, sum1, count2, sum2, count3, sum3 FROM dpsub.sales__rows
  WHERE NOT (SELECT signed FROM covered) AND part = ANY ((SELECT parts FROM covered)::oid[])
  UNION ALL
  (SELECT key1, key2, shape, dpsub.sales__add(weight), dpsub.sales__add(count1), dpsub.sales__add(sum1), dpsub.sales__add(count2), dpsub.sales__add(sum2), dpsub.sales__add(count3), dpsub.sales__add(sum3)
  FROM dpsub.sales__rows WHERE (SELECT signed FROM covered) AND part = ANY ((SELECT parts FROM covered)::oid[])
  GROUP BY (), key1, key2, shape
  HAVING dpsub.sales__add(weight) > 0 OFFSET 0)
  UNION ALL
  SELECT key1, key2 COLLATE "C", shape COLLATE "C", weight, count1, sum1, count2, sum2, count3, sum3
  FROM dpsub.sales__raw((SELECT parts FROM covered))) r
WHERE dpsub.sales__readable(NULL);

COMMENT ON VIEW dpsub."sales" IS E'{"format":1,"schema":"public","table":"sale","columns":["shop integer","kind character varying(8) COLLATE \\"default\\"","qty integer","price numeric(9,2)","loose numeric"],"keys":[{"expression":"\\"shop\\"","type":"int4"},{"expression":"\\"kind\\"","type":"varchar"}],"measures":[{"expression":"\\"qty\\"","summedType":"int4"},{"expression":"\\"qty\\" * \\"price\\"","summedType":"numeric"},{"expression":"\\"loose\\"","summedType":"numeric"}]}';

-- One step of dpsub.maintain(), in a transaction of its own. Returns the steps that must follow.
CREATE FUNCTION dpsub.sales__maintain(step text) RETURNS text[]
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET lock_timeout = '100ms' SET row_security = off AS $dpsub$
DECLARE
  action text := split_part(step, ' ', 1);
  leaf regclass := nullif(split_part(step, ' ', 2), '')::oid;
  found_part record;
  installed name := (SELECT min(tgname) FROM pg_trigger
    WHERE tgrelid = leaf AND tgfoid = 'dpsub.sales__write'::regproc);
  size bigint := pg_relation_size('dpsub.sales__rows');
BEGIN
  -- Later DDL would not change the xmin of a witness that this transaction has written.
  IF pg_current_xact_id_if_assigned() IS NOT NULL OR current_setting('transaction_isolation') <> 'read committed' THEN
    RAISE invalid_transaction_state USING MESSAGE = 'use CALL dpsub.maintain(), outside a transaction';
  END IF;
  -- This excludes other steps, and neither readers nor writers.
  LOCK dpsub.sales__state IN SHARE UPDATE EXCLUSIVE MODE;

  IF action = 'merge' THEN
    WITH taken AS (
      DELETE FROM dpsub.sales__rows WHERE hash_record(ROW(part, key1, key2, shape)) IN (
        SELECT hash_record(ROW(part, key1, key2, shape)) FROM dpsub.sales__rows WHERE NOT merged)
      RETURNING *)
    INSERT INTO dpsub.sales__rows
    SELECT part, true, key1, key2, shape, sum(weight), sum(count1), sum(sum1), sum(count2), sum(sum2), sum(count3), sum(sum3)
    FROM taken GROUP BY part, key1, key2, shape HAVING sum(weight) > 0;
    RETURN '{shrink,survey}';
  ELSIF action = 'shrink' THEN
    -- After a bulk write, readers would scan empty pages for ever. This makes every part stale.
    IF size > 16e6 AND size > (SELECT sum(pg_relation_size(part)) / 20 FROM dpsub.sales__parts())
        AND size > (SELECT coalesce(10 * sum(pg_column_size(r)), 0) FROM dpsub.sales__rows r) THEN
      TRUNCATE dpsub.sales__rows;
    END IF;
    RETURN NULL;
  ELSIF action = 'survey' THEN
    RETURN ARRAY(
      WITH wanted AS (SELECT * FROM dpsub.sales__parts() WHERE problem IS NULL)
      SELECT 'arm ' || part FROM wanted WHERE NOT covered
      UNION ALL
      SELECT 'release ' || part FROM (
        SELECT part FROM dpsub.sales__state
        UNION SELECT tgrelid FROM pg_trigger WHERE tgfoid = 'dpsub.sales__write'::regproc
        EXCEPT SELECT part FROM wanted) strays);
  END IF;

  SELECT * INTO found_part FROM dpsub.sales__parts() WHERE part = leaf AND problem IS NULL;
  IF action = 'release' AND NOT FOUND THEN
    DELETE FROM dpsub.sales__rows WHERE part = leaf;
    DELETE FROM dpsub.sales__state WHERE part = leaf;
    IF installed IS NOT NULL AND (SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = leaf) THEN
      EXECUTE format('DROP TRIGGER %I ON %s', installed, leaf);
    END IF;
  ELSIF found_part.shared IS NULL OR found_part.covered THEN
    RETURN NULL;
  ELSIF found_part.armed AND EXISTS (SELECT FROM dpsub.sales__state
      WHERE part = leaf AND shared = found_part.shared) THEN
    -- The witnesses were read before the snapshot of the rows, so a change in between leaves it stale.
    DELETE FROM dpsub.sales__state WHERE part = leaf;
    EXECUTE 'WITH gone AS (DELETE FROM dpsub.sales__rows WHERE part = $1)
      INSERT INTO dpsub.sales__rows SELECT $1, true, ' || $dpsub_sql$input1, input2, nullif(rtrim(concat(CASE WHEN scale(input3) IS NULL THEN (input3)::text END, ',', CASE WHEN scale(input4) IS NULL THEN (input4)::text ELSE nullif(scale(input4), 0)::text END), ','), ''), count(*), count(input5), coalesce(sum(input5), 0), count(input3), coalesce(sum(input3), 0), count(input4), coalesce(sum(input4), 0)
      FROM (SELECT ("shop") AS input1, (("kind" COLLATE "C")) AS input2, ("qty" * "price") AS input3, ("loose") AS input4, ("qty") AS input5 FROM $dpsub_sql$ || leaf || $dpsub_sql$) r GROUP BY (), input1, input2, nullif(rtrim(concat(CASE WHEN scale(input3) IS NULL THEN (input3)::text END, ',', CASE WHEN scale(input4) IS NULL THEN (input4)::text ELSE nullif(scale(input4), 0)::text END), ','), '') HAVING count(*) > 0$dpsub_sql$ USING leaf::oid;
    INSERT INTO dpsub.sales__state VALUES (leaf, found_part.shared, found_part.own);
    -- A copy of this row, as from a dump, has another xmin.
    UPDATE dpsub.sales__state SET writer = xmin WHERE part = leaf AND own IS NOT NULL;
    ALTER TABLE dpsub.sales__state ALTER part SET STATISTICS -1; -- See the trigger's function.
    ANALYZE (SKIP_LOCKED) dpsub.sales__rows;
  ELSIF action = 'arm' THEN
    -- Also waits for the writers who began under other shared witnesses.
    EXECUTE format('LOCK %s IN SHARE ROW EXCLUSIVE MODE', leaf);
    IF NOT found_part.armed THEN
      installed := coalesce(installed, 'dpsub_projection_sales');
      EXECUTE format('CREATE OR REPLACE TRIGGER %I AFTER INSERT OR UPDATE OR DELETE ON %s
        FOR EACH ROW EXECUTE FUNCTION dpsub.sales__write()', installed, leaf);
      EXECUTE format('ALTER TABLE %s ENABLE ALWAYS TRIGGER %I', leaf, installed);
    END IF;
    INSERT INTO dpsub.sales__state VALUES (leaf, found_part.shared);
    RETURN ARRAY['build ' || leaf::oid];
  END IF;
  RETURN NULL;
END $dpsub$;

DO $dpsub$
DECLARE
  granted record;
BEGIN
  IF EXISTS (SELECT FROM pg_catalog.pg_publication_tables
             WHERE schemaname = 'dpsub' AND tablename = 'sales__rows') THEN
    RAISE feature_not_supported
      USING MESSAGE = 'a publication would include the projection, and its subscribers have no such table';
  END IF;
  -- Default privileges may have granted anything to anyone.
  FOR granted IN
    SELECT 'TABLE ' || oid::regclass AS object, grantee
    FROM pg_catalog.pg_class, pg_catalog.aclexplode(relacl)
    WHERE relnamespace = 'dpsub'::regnamespace AND relname ~ '^sales(__|$)' AND grantee <> relowner
    UNION
    SELECT 'ROUTINE ' || oid::regprocedure, grantee
    FROM pg_catalog.pg_proc, pg_catalog.aclexplode(coalesce(proacl, pg_catalog.acldefault('f', proowner)))
    WHERE pronamespace = 'dpsub'::regnamespace AND proname ~ '^sales__' AND grantee <> proowner
  LOOP
    EXECUTE pg_catalog.format('REVOKE ALL ON %s FROM %s', granted.object,
      CASE granted.grantee WHEN 0 THEN 'PUBLIC' ELSE granted.grantee::regrole::text END);
  END LOOP;
END $dpsub$;

GRANT SELECT ON dpsub."sales" TO PUBLIC;
GRANT EXECUTE ON ROUTINE dpsub.sales__parts, dpsub.sales__covered, dpsub.sales__raw,
  dpsub.sales__readable, dpsub.sales__add(bigint), dpsub.sales__add(numeric) TO PUBLIC;
