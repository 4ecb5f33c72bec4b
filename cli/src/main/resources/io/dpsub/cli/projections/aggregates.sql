$dpsub_sql${{#stored}}{{^-first}}, {{/-first}}{{built}}::{{type}} AS {{column}}{{/stored}}
      FROM (SELECT {{#inputs}}{{^-first}}, {{/-first}}{{.}}{{/inputs}} FROM $dpsub_sql$