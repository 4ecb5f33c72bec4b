$dpsub_sql${{#groups}}{{built}}, {{/groups}}{{#totals}}{{^-first}}, {{/-first}}{{built}}{{/totals}}
      FROM (SELECT {{#inputs}}{{^-first}}, {{/-first}}{{.}}{{/inputs}} FROM $dpsub_sql$