CASE WHEN c.relkind = 'f' THEN 'is a foreign table'
        WHEN c.relkind NOT IN ('r', 'p') THEN 'is not a table'
        WHEN c.relpersistence <> 'p' THEN 'is unlogged or temporary'
        WHEN c.relrowsecurity THEN 'has row security'
        WHEN c.relkind = 'r' AND c.relhassubclass THEN 'is an inheritance parent'
        WHEN c.relkind = 'r' AND c.relam <> 2 THEN 'is not stored as a heap'
        WHEN c.oid < 16384 THEN 'is a system table' END