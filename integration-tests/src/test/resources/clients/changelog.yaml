databaseChangeLog:
  - includeAll:
      path: clients/migrations
  - changeSet:
      id: read
      author: test
      changes:
        - customChange:
            class: io.dpsub.it.clients.LiquibaseTest$ReadingChange
