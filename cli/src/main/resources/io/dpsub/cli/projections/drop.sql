DO $dpsub$
DECLARE
  command text;
BEGIN
  {{#created}}
  -- The command holds the first lock while it lives, and takes the second once it has finished.
  PERFORM pg_advisory_xact_lock({{working}}, {{created}});
  IF NOT pg_try_advisory_xact_lock({{finished}}, {{created}}) THEN
    RETURN;
  END IF;
  COMMIT;
  IF to_regprocedure('dpsub.{{name}}__parts()')::oid::int IS DISTINCT FROM {{created}} THEN
    RETURN;
  END IF;
  {{/created}}
  -- One table at a time: holding one lock while waiting for the next could deadlock a writer.
  -- The state goes first, which waits for a step of maintenance. The function's CASCADE would miss
  -- a trigger that the step has not committed, and each write would then fail.
  FOREACH command IN ARRAY ARRAY(
    SELECT format('DROP TRIGGER IF EXISTS %I ON %s', tgname, tgrelid::regclass)
    FROM pg_trigger JOIN pg_class c ON c.oid = tgrelid
    WHERE tgfoid = to_regprocedure('dpsub.{{name}}__write()') AND pg_has_role(relowner, 'USAGE')) || $objects$
    DROP VIEW IF EXISTS dpsub."{{name}}";
    DROP TABLE IF EXISTS dpsub.{{name}}__state;
    DROP FUNCTION IF EXISTS dpsub.{{name}}__write CASCADE;
    DROP VIEW IF EXISTS dpsub.{{name}}__signed;
    DROP ROUTINE IF EXISTS dpsub.{{name}}__maintain, dpsub.{{name}}__raw, dpsub.{{name}}__netted,
      dpsub.{{name}}__covered, dpsub.{{name}}__parts, dpsub.{{name}}__readable,
      dpsub.{{name}}__add(bigint), dpsub.{{name}}__add(numeric);
    DROP TABLE IF EXISTS dpsub.{{name}}__rows, dpsub.{{name}}__changes$objects$::text
  LOOP
    FOR try IN 1..{{tries}} LOOP
      COMMIT;
      SET LOCAL lock_timeout = '100ms';
      SET LOCAL client_min_messages = error; -- A message to a dead client would end this.
      BEGIN
        EXECUTE command;
        EXIT;
      EXCEPTION WHEN lock_not_available THEN
        IF try = {{tries}} THEN
          RAISE;
        END IF;
      END;
      PERFORM pg_sleep({{pauseMillis}} / 1000.0);
    END LOOP;
  END LOOP;
  BEGIN
    IF NOT EXISTS (SELECT FROM pg_proc WHERE pronamespace = to_regnamespace('dpsub') AND proname ~ '__maintain$') THEN
      DROP PROCEDURE IF EXISTS dpsub.maintain;
      IF obj_description(to_regnamespace('dpsub'), 'pg_namespace') = 'Projections of dpsub' THEN
        BEGIN DROP SCHEMA dpsub; EXCEPTION WHEN dependent_objects_still_exist THEN NULL; END;
      END IF;
    END IF;
  EXCEPTION WHEN insufficient_privilege OR lock_not_available THEN NULL;
  END;
END $dpsub$
