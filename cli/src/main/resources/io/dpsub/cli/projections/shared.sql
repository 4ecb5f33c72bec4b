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

