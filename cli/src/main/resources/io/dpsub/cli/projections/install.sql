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
  -- It goes to the table's owner, since a rebuild runs that role's code: the planner calls what is in an index.
  heir pg_catalog.regrole := (SELECT relowner FROM pg_catalog.pg_class
    WHERE oid = pg_catalog.to_regclass({{tableText}}) AND pg_catalog.pg_has_role(relowner, 'USAGE'));
  lent boolean := NOT pg_catalog.has_schema_privilege(heir::oid, 'dpsub', 'CREATE')
    AND pg_catalog.current_setting('is_superuser') = 'off';
  made record;
  granted oid;
BEGIN
  IF EXISTS (SELECT FROM pg_catalog.pg_publication_tables
             WHERE schemaname = 'dpsub' AND tablename = '{{name}}__rows') THEN
    RAISE feature_not_supported
      USING MESSAGE = 'a publication would include the projection, and its subscribers have no such table';
  ELSIF lent THEN
    EXECUTE 'GRANT CREATE ON SCHEMA dpsub TO ' || heir::text;
  END IF;
  FOR made IN
    SELECT 'TABLE ' || oid::regclass AS object, relowner AS maker, relacl AS acl FROM pg_catalog.pg_class
    WHERE relnamespace = 'dpsub'::regnamespace AND relname ~ '^{{name}}(__|$)'
    UNION ALL
    SELECT 'ROUTINE ' || oid::regprocedure, proowner, coalesce(proacl, pg_catalog.acldefault('f', proowner))
    FROM pg_catalog.pg_proc WHERE pronamespace = 'dpsub'::regnamespace AND proname ~ '^{{name}}__'
  LOOP
    -- Default privileges may have granted anything to anyone.
    FOR granted IN SELECT DISTINCT grantee FROM pg_catalog.aclexplode(made.acl) WHERE grantee <> made.maker LOOP
      EXECUTE pg_catalog.format('REVOKE ALL ON %s FROM %s', made.object,
        CASE granted WHEN 0 THEN 'PUBLIC' ELSE granted::regrole::text END);
    END LOOP;
    IF heir::oid <> made.maker THEN
      EXECUTE pg_catalog.format('ALTER %s OWNER TO %s', made.object, heir);
    END IF;
  END LOOP;
  IF lent THEN
    EXECUTE 'REVOKE CREATE ON SCHEMA dpsub FROM ' || heir::text;
  END IF;
END $dpsub$;

GRANT SELECT ON dpsub."{{name}}" TO PUBLIC;
GRANT EXECUTE ON ROUTINE dpsub.{{name}}__parts, dpsub.{{name}}__covered, dpsub.{{name}}__raw, dpsub.{{name}}__netted,
  dpsub.{{name}}__readable TO PUBLIC;
