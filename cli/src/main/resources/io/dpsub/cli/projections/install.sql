-- The dpsub projection {{name}}, in format {{format}}. Run this in one transaction, as the table's owner.
-- It is stale, and writes nothing, until CALL dpsub.maintain() builds it.
{{>shared}}
{{>storage}}
{{>trigger}}
{{>witnesses}}
{{>view}}
{{>maintenance}}
DO $dpsub$
DECLARE
  granted record;
BEGIN
  IF EXISTS (SELECT FROM pg_catalog.pg_publication_tables
             WHERE schemaname = 'dpsub' AND tablename = '{{name}}__rows') THEN
    RAISE feature_not_supported
      USING MESSAGE = 'a publication would include the projection, and its subscribers have no such table';
  END IF;
  -- Default privileges may have granted anything to anyone.
  FOR granted IN
    SELECT 'TABLE ' || oid::regclass AS object, grantee
    FROM pg_catalog.pg_class, pg_catalog.aclexplode(relacl)
    WHERE relnamespace = 'dpsub'::regnamespace AND relname ~ '^{{name}}(__|$)' AND grantee <> relowner
    UNION
    SELECT 'ROUTINE ' || oid::regprocedure, grantee
    FROM pg_catalog.pg_proc, pg_catalog.aclexplode(coalesce(proacl, pg_catalog.acldefault('f', proowner)))
    WHERE pronamespace = 'dpsub'::regnamespace AND proname ~ '^{{name}}__' AND grantee <> proowner
  LOOP
    EXECUTE pg_catalog.format('REVOKE ALL ON %s FROM %s', granted.object,
      CASE granted.grantee WHEN 0 THEN 'PUBLIC' ELSE granted.grantee::regrole::text END);
  END LOOP;
END $dpsub$;

GRANT SELECT ON dpsub."{{name}}" TO PUBLIC;
GRANT EXECUTE ON ROUTINE dpsub.{{name}}__parts, dpsub.{{name}}__covered, dpsub.{{name}}__raw, dpsub.{{name}}__netted,
  dpsub.{{name}}__readable TO PUBLIC;
