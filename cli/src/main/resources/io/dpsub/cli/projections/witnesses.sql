-- Each partition, or the table itself, with its witnesses as they are now: NULL while one is being
-- changed, or has been since the snapshot. Shared are those whose change waits for no writer.
CREATE FUNCTION dpsub.{{name}}__parts()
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
  IF has_schema_privilege(to_regnamespace({{quotedSchemaText}}), 'USAGE') THEN
    target := to_regclass({{tableText}});
  END IF;
  IF to_regclass('pg_catalog.pg_dist_partition') IS NOT NULL THEN
    distributed := EXISTS (SELECT FROM pg_catalog.pg_dist_partition WHERE logicalrelid = target);
  END IF;
  RETURN QUERY
  WITH tree AS (SELECT relid::oid, isleaf FROM pg_partition_tree(target))
  SELECT target, leaf, w.shared, w.own,
    (SELECT count(*) = 1 AND every(tgenabled = 'A' AND tgtype = 29 AND tgqual IS NULL AND tgattr = '')
     FROM pg_trigger WHERE tgrelid = leaf AND tgfoid = 'dpsub.{{name}}__write'::regproc),
    p.problem IS NULL AND (
      SELECT every(((s.shared, s.own) = (w.shared, w.own) AND s.writer = s.xmin) IS TRUE) IS TRUE
      FROM dpsub.{{name}}__state s WHERE s.part = leaf),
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
          WHERE attrelid = leaf AND attname = ANY ({{columnNames}})
        UNION ALL SELECT false, oid::text, xmin, xmax FROM pg_trigger
          WHERE tgrelid = leaf AND tgfoid = 'dpsub.{{name}}__write'::regproc
        UNION ALL SELECT true, oid::text, xmin, xmax FROM pg_proc WHERE oid = 'dpsub.{{name}}__write'::regproc
        UNION ALL SELECT true, oid::text, xmin, xmax FROM pg_namespace WHERE nspname = 'dpsub'
        UNION ALL SELECT true, oid || '/' || pg_relation_filenode(oid), xmin, xmax FROM pg_class
          WHERE oid = ANY ({{tables}})
        {{#columns}}{{#enumerated}}
        UNION ALL SELECT true, oid::text, xmin, xmax FROM pg_enum
          WHERE enumtypid = (SELECT atttypid FROM pg_attribute WHERE attrelid = leaf AND attname = {{nameText}})
        {{/enumerated}}{{/columns}}
      ) witness(common, id, xmin, xmax)) versions) w,
  LATERAL (
    SELECT coalesce(
      CASE WHEN target IS NULL THEN 'the table does not exist' WHEN distributed THEN 'the table is distributed' END,
      (SELECT min(c.relname || ' ' || coalesce({{unfit}},
         CASE WHEN pg_get_userbyid(c.relowner) <> current_user THEN 'has another owner' END))
       FROM pg_class c WHERE c.oid IN (target, leaf)),
      {{#columns}}
      CASE WHEN NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = leaf AND attname = {{nameText}}
          AND format_type(atttypid, atttypmod) = {{declaredText}} AND attgenerated <> 'v'
          AND attcollation::regcollation::text = {{collationText}})
        THEN 'the column ' || {{nameText}} || ' is gone or has another type' END,
      {{/columns}}
      CASE WHEN EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = ANY ({{tables}}))
        THEN 'a subscription writes into the projection' END,
      -- Rights that come with a role could lapse, and leave no witness.
      CASE WHEN NOT (SELECT rolsuper OR EXISTS (
            SELECT FROM pg_namespace, aclexplode(coalesce(nspacl, acldefault('n', nspowner)))
            WHERE nspname = 'dpsub' AND grantee IN (0, r.oid) AND privilege_type = 'USAGE')
          FROM pg_roles r WHERE rolname = current_user)
        THEN 'its owner has no USAGE of its own on the schema dpsub' END,
      (SELECT min(relname || ' has another owner') FROM pg_class
       WHERE oid = ANY ({{tables}})
         AND pg_get_userbyid(relowner) <> current_user)) AS problem
    OFFSET 0) p;
END $dpsub$;

