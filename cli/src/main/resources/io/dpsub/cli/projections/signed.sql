SELECT {{>slot}} AS slot, * FROM (SELECT part{{#stored}},
      ({{signed}})::{{type}}{{collation}} AS {{column}}{{/stored}}
    FROM