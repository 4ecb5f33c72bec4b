-- Its expressions are few and small, since each transaction prepares each of them again.
CREATE FUNCTION dpsub.{{name}}__write() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $dpsub$
DECLARE
  fitting text;{{#columns}}{{#reduced}}
  new_{{copy}} {{copyType}};
  old_{{copy}} {{copyType}};{{/reduced}}{{/columns}}
BEGIN
  -- This block writes nothing, so it takes no transaction id and counts as no subtransaction.
  -- Naming the state makes each session plan an expression anew after a rebuild, as for another enum.
  BEGIN{{#columns}}{{#reduced}}
    new_{{copy}} := CASE WHEN 'dpsub.{{name}}__state'::regclass IS NOT NULL THEN {{ofNew}} END;
    old_{{copy}} := CASE WHEN 'dpsub.{{name}}__state'::regclass IS NOT NULL THEN {{ofOld}} END;{{/reduced}}{{/columns}}
    IF TG_OP = 'UPDATE' THEN
      IF 'dpsub.{{name}}__state'::regclass IS NOT NULL
          AND record_image_eq(ROW(0{{#columns}}, {{added}}{{/columns}}), ROW(0{{#columns}}, {{removed}}{{/columns}})) THEN
        RETURN NEW;
      END IF;
    END IF;
    fitting := CASE WHEN 'dpsub.{{name}}__state'::regclass IS NOT NULL
      AND has_table_privilege('dpsub.{{name}}__changes'::regclass, 'INSERT')
      AND has_table_privilege(TG_RELID, 'SELECT'){{#columns}}{{^reduced}}
      AND pg_typeof({{added}})::oid = '{{type}}'::regtype::oid{{/reduced}}{{/columns}}
      THEN TG_OP END;
  EXCEPTION WHEN OTHERS THEN
    fitting := NULL;
  END;
  IF fitting = 'INSERT' THEN
    INSERT INTO dpsub.{{name}}__changes VALUES (1, TG_RELID{{#columns}}, {{added}}{{/columns}});
  ELSIF fitting = 'UPDATE' THEN
    INSERT INTO dpsub.{{name}}__changes
    VALUES (1, TG_RELID{{#columns}}, {{added}}{{/columns}}), (-1, TG_RELID{{#columns}}, {{removed}}{{/columns}});
  ELSIF fitting = 'DELETE' THEN
    INSERT INTO dpsub.{{name}}__changes VALUES (-1, TG_RELID{{#columns}}, {{removed}}{{/columns}});
  ELSIF has_schema_privilege(to_regnamespace('dpsub'), 'USAGE') THEN
    -- Whatever keeps this row out has changed a witness.
    IF has_table_privilege(to_regclass('dpsub.{{name}}__state'), 'INSERT') THEN
      INSERT INTO dpsub.{{name}}__state (part) VALUES (TG_RELID);
    END IF;
  END IF;
  RETURN NEW;
END $dpsub$;

