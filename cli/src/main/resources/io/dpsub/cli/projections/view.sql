-- An error unless the caller may read the table, which is found by its name if none is given.
-- IMMUTABLE makes the planner run the view's call, since even a plan's estimates tell of the keys.
CREATE FUNCTION dpsub.{{name}}__readable(target oid) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp AS $dpsub$
BEGIN
  IF has_schema_privilege({{schemaText}}, 'USAGE') THEN
    target := coalesce(target, to_regclass({{tableText}}));
    IF target IS NULL THEN
      RAISE undefined_object USING MESSAGE = 'projection {{name}} is stale (dpsub.stale_catalog)';
    ELSIF has_table_privilege(target, 'SELECT') AND NOT row_security_active(target) THEN
      RETURN true;
    END IF;
  END IF;
  RAISE insufficient_privilege USING MESSAGE = 'permission denied for the table of projection {{name}}';
END $dpsub$;

-- The parts that the caller may take from the projection. Never none: that is an error.
CREATE FUNCTION dpsub.{{name}}__covered(OUT parts oid[], OUT whole boolean)
LANGUAGE plpgsql STABLE PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp AS $dpsub$
DECLARE
  target oid;
BEGIN
  SELECT min(root), array_agg(part) FILTER (WHERE covered), every(covered) INTO target, parts, whole
  FROM dpsub.{{name}}__parts();
  -- A plan outlives a change of rights. With a variable for its argument, this call runs each time.
  PERFORM dpsub.{{name}}__readable(target);
  IF current_setting('transaction_isolation') = 'serializable' THEN
    -- Its predicate locks would make writers fail that the table alone lets through.
    RAISE feature_not_supported USING MESSAGE = 'projection {{name}} is not read under SERIALIZABLE';
  ELSIF parts IS NULL THEN
    RAISE undefined_object USING MESSAGE = 'projection {{name}} is stale (dpsub.stale_catalog)';
  END IF;
END $dpsub$;

-- The other partitions, read with the caller's own rights and user mappings.
CREATE FUNCTION dpsub.{{name}}__raw(covered oid[])
RETURNS TABLE ({{#stored}}{{^-first}}, {{/-first}}{{column}} {{type}}{{/stored}})
LANGUAGE plpgsql STABLE PARALLEL RESTRICTED ROWS 1 SET search_path = pg_catalog, pg_temp
SET DateStyle = ISO SET extra_float_digits = 3 AS $dpsub$
DECLARE
  target regclass := to_regclass({{tableText}});
  leaf regclass;
BEGIN
  FOR leaf IN SELECT relid FROM pg_partition_tree(target) WHERE isleaf AND relid <> ALL (covered) LOOP
    RETURN QUERY EXECUTE 'SELECT ' || {{>aggregates}} || CASE
      WHEN (SELECT has_schema_privilege(relnamespace, 'USAGE') FROM pg_class WHERE oid = leaf)
        AND has_table_privilege(leaf, 'SELECT') AND NOT row_security_active(leaf) THEN leaf::text
      ELSE format('%s WHERE tableoid = %s AND %s',
        target, leaf::oid, coalesce(pg_get_partition_constraintdef(leaf), 'true'))
      END || {{>grouping}};
  END LOOP;
END $dpsub$;

-- The sums of all changes and of the merged rows in the touched slots. In the view's own plan, EXPLAIN
-- would count the groups, and so tell whether a reader's new row has filled one that was deleted.
-- So could the order of a hash table, or its spilling. All may call this, but only the view has the ticket.
CREATE FUNCTION dpsub.{{name}}__netted(presented uuid, parts oid[], touched bigint[])
RETURNS TABLE ({{#stored}}{{^-first}}, {{/-first}}{{column}} {{type}}{{/stored}})
LANGUAGE plpgsql STABLE PARALLEL RESTRICTED ROWS 1 SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET jit = off SET work_mem = '64MB' SET enable_hashagg = on AS $dpsub$
#variable_conflict use_column
BEGIN
  IF NOT EXISTS (SELECT FROM dpsub.{{name}}__state WHERE ticket = presented) THEN
    RAISE insufficient_privilege USING MESSAGE = 'permission denied for the rows of projection {{name}}';
  END IF;
  RETURN QUERY SELECT {{>sums}}
    FROM (SELECT part, {{>columns}} FROM dpsub.{{name}}__rows WHERE (slot IN (SELECT unnest(touched))) IS TRUE
      UNION ALL SELECT part, {{>columns}} FROM dpsub.{{name}}__signed) r
    WHERE part = ANY (parts) GROUP BY (){{>live}};
END $dpsub$;

-- While no row is negative or from a part that is not covered, each stands for rows that the table has.
-- Otherwise, OFFSET 0 holds a reader's conditions back: EXPLAIN would show whether a hidden row meets them.
CREATE VIEW dpsub."{{name}}" WITH (security_barrier) AS
WITH found AS MATERIALIZED (
  SELECT *, cardinality(touched) = 0 AND NOT EXISTS (SELECT FROM dpsub.{{name}}__state WHERE part <> ALL (parts)) AS plain
  FROM dpsub.{{name}}__covered(), LATERAL (SELECT ARRAY(
    SELECT slot FROM dpsub.{{name}}__signed WHERE weight < 0 OR part <> ALL (parts)) AS touched OFFSET 0) t)
SELECT true AS {{version}}{{#stored}}{{#shown}}, {{shown}} AS {{column}}{{/shown}}{{/stored}}
FROM (
  SELECT false AS gated, {{>columns}} FROM dpsub.{{name}}__rows
  UNION ALL
  SELECT false, {{>columns}} FROM dpsub.{{name}}__signed
  UNION ALL
  (SELECT true, {{>columns}} FROM dpsub.{{name}}__rows
  WHERE NOT (SELECT plain FROM found) AND part = ANY ((SELECT parts FROM found)::oid[])
    AND slot NOT IN (SELECT unnest(touched) FROM found) OFFSET 0)
  UNION ALL
  SELECT true, {{#stored}}{{^-first}}, {{/-first}}{{column}}{{collation}}{{/stored}}
  FROM dpsub.{{name}}__netted((SELECT ticket FROM dpsub.{{name}}__state WHERE part IS NULL LIMIT 1),
    (SELECT parts FROM found), (SELECT touched FROM found))
  WHERE NOT (SELECT plain FROM found)
  UNION ALL
  SELECT true, {{#stored}}{{^-first}}, {{/-first}}{{column}}{{collation}}{{/stored}}
  FROM dpsub.{{name}}__raw((SELECT parts FROM found)) WHERE NOT (SELECT whole FROM found)) r
WHERE dpsub.{{name}}__readable(NULL) AND (gated OR (SELECT plain FROM found));

COMMENT ON VIEW dpsub."{{name}}" IS {{definitionText}};

