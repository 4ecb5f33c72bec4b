CREATE FUNCTION dpsub.{{name}}__write() RETURNS trigger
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
      IF 'dpsub.{{name}}__state'::regclass IS NOT NULL
          AND record_image_eq(ROW(0{{#columns}}, NEW.{{quoted}}{{/columns}}), ROW(0{{#columns}}, OLD.{{quoted}}{{/columns}})) THEN
        RETURN NULL;
      END IF;
    END IF;
    fits := 'dpsub.{{name}}__state'::regclass IS NOT NULL
      AND has_table_privilege('dpsub.{{name}}__rows'::regclass, 'INSERT')
      AND has_table_privilege(TG_RELID, 'SELECT'){{#columns}}{{^enumerated}}
      AND pg_typeof(NEW.{{quoted}}) = '{{type}}'::regtype{{/enumerated}}{{/columns}};
    IF fits AND TG_OP <> 'DELETE' THEN
      added := ROW({{#stored}}
        ({{added}})::{{type}},{{/stored}}
        'dpsub.{{name}}__state'::regclass);
    END IF;
    IF fits AND TG_OP <> 'INSERT' THEN
      removed := ROW({{#stored}}
        ({{removed}})::{{type}},{{/stored}}
        'dpsub.{{name}}__state'::regclass);
    END IF;
  EXCEPTION WHEN OTHERS THEN
    fits := false;
  END;
  IF fits THEN
    IF TG_OP <> 'DELETE' THEN
      INSERT INTO dpsub.{{name}}__rows VALUES (TG_RELID, false{{#stored}}, added.f{{-index}}{{/stored}});
    END IF;
    IF TG_OP <> 'INSERT' THEN
      INSERT INTO dpsub.{{name}}__rows VALUES (TG_RELID, false{{#stored}}, removed.f{{-index}}{{/stored}});
    END IF;
  ELSIF has_schema_privilege(to_regnamespace('dpsub'), 'USAGE') THEN
    -- Whatever keeps this row out has changed a witness.
    IF has_table_privilege(to_regclass('dpsub.{{name}}__state'), 'INSERT') THEN
      INSERT INTO dpsub.{{name}}__state (part) VALUES (TG_RELID);
    END IF;
  END IF;
  RETURN NULL;
END $dpsub$;

