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
CREATE FUNCTION dpsub.{{name}}__covered() RETURNS oid[]
LANGUAGE plpgsql STABLE PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp AS $dpsub$
DECLARE
  target oid;
  parts oid[];
BEGIN
  SELECT min(root), array_agg(part) FILTER (WHERE covered) INTO target, parts FROM dpsub.{{name}}__parts();
  -- A plan outlives a change of rights. With a variable for its argument, this call runs each time.
  PERFORM dpsub.{{name}}__readable(target);
  IF current_setting('transaction_isolation') = 'serializable' THEN
    -- Its predicate locks would make writers fail that the table alone lets through.
    RAISE feature_not_supported USING MESSAGE = 'projection {{name}} is not read under SERIALIZABLE';
  ELSIF parts IS NULL THEN
    RAISE undefined_object USING MESSAGE = 'projection {{name}} is stale (dpsub.stale_catalog)';
  END IF;
  RETURN parts;
END $dpsub$;

-- The other partitions, read with the caller's own rights and user mappings.
CREATE FUNCTION dpsub.{{name}}__raw(covered oid[])
RETURNS TABLE (part oid{{#stored}}, {{column}} {{type}}{{/stored}})
LANGUAGE plpgsql STABLE PARALLEL RESTRICTED ROWS 1 SET search_path = pg_catalog, pg_temp
SET DateStyle = ISO SET extra_float_digits = 3 AS $dpsub$
DECLARE
  target regclass := to_regclass({{tableText}});
  leaf regclass;
BEGIN
  FOR leaf IN SELECT relid FROM pg_partition_tree(target) WHERE isleaf AND relid <> ALL (covered) LOOP
    RETURN QUERY EXECUTE 'SELECT 0::oid, ' || {{>aggregates}} || CASE
      WHEN (SELECT has_schema_privilege(relnamespace, 'USAGE') FROM pg_class WHERE oid = leaf)
        AND has_table_privilege(leaf, 'SELECT') AND NOT row_security_active(leaf) THEN leaf::text
      ELSE format('%s WHERE tableoid = %s AND %s',
        target, leaf::oid, coalesce(pg_get_partition_constraintdef(leaf), 'true'))
      END || {{>grouping}};
  END LOOP;
END $dpsub$;

-- Only a negative row can hold a deleted value, so without one nothing needs adding up.
-- With one, OFFSET 0 holds a reader's conditions back: EXPLAIN would count the rows that meet them.
CREATE VIEW dpsub."{{name}}" WITH (security_barrier) AS
WITH covered AS MATERIALIZED (
  SELECT dpsub.{{name}}__covered() AS parts, EXISTS (SELECT FROM dpsub.{{name}}__rows WHERE weight < 0) AS signed)
SELECT true AS {{version}}{{#groups}}{{#shown}}, {{shown}} AS {{column}}{{/shown}}{{/groups}}{{#totals}},
  {{#counter}}CASE WHEN {{counter}} > 0 THEN {{/counter}}{{column}}{{#counter}} END{{/counter}} AS {{column}}{{/totals}}
FROM (
  SELECT {{#stored}}{{^-first}}, {{/-first}}{{column}}{{/stored}} FROM dpsub.{{name}}__rows
  WHERE NOT (SELECT signed FROM covered) AND part = ANY ((SELECT parts FROM covered)::oid[])
  UNION ALL
  (SELECT {{#groups}}{{column}}, {{/groups}}{{#totals}}{{^-first}}, {{/-first}}dpsub.{{name}}__add({{column}}){{/totals}}
  FROM dpsub.{{name}}__rows WHERE (SELECT signed FROM covered) AND part = ANY ((SELECT parts FROM covered)::oid[])
  GROUP BY (){{#groups}}, {{column}}{{/groups}}
  HAVING dpsub.{{name}}__add(weight) > 0 OFFSET 0)
  UNION ALL
  SELECT {{#stored}}{{^-first}}, {{/-first}}{{column}}{{collation}}{{/stored}}
  FROM dpsub.{{name}}__raw((SELECT parts FROM covered))) r
WHERE dpsub.{{name}}__readable(NULL);

COMMENT ON VIEW dpsub."{{name}}" IS {{definitionText}};

