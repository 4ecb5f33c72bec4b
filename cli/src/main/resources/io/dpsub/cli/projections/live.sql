{{#groups}}, {{column}}{{/groups}} HAVING dpsub.{{name}}__add(weight) > 0
    ORDER BY {{#groups}}{{column}}, {{/groups}}dpsub.{{name}}__add(weight)