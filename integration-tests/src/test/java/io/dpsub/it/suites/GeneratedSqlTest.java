package io.dpsub.it.suites;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jooq.impl.DSL.avg;
import static org.jooq.impl.DSL.count;
import static org.jooq.impl.DSL.countDistinct;
import static org.jooq.impl.DSL.exists;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.max;
import static org.jooq.impl.DSL.name;
import static org.jooq.impl.DSL.row;
import static org.jooq.impl.DSL.select;
import static org.jooq.impl.DSL.selectCount;
import static org.jooq.impl.DSL.selectDistinct;
import static org.jooq.impl.DSL.selectOne;
import static org.jooq.impl.DSL.sum;
import static org.jooq.impl.DSL.table;
import static org.jooq.impl.DSL.with;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.dpsub.it.outcome.SentQuery;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.hibernate.query.SelectionQuery;
import org.jooq.CommonTableExpression;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each rule finds its shape in the SQL that Hibernate and jOOQ really generate for it. */
class GeneratedSqlTest {
  /** A rule, and a query for it. Every parameter is an integer. */
  private static final String HQL =
      """
      inline-cte: with t as (select b.author.id as a, count(*) as n from Book b group by b.author.id) select x.n, y.n from t x join t y on x.a = y.a + 1 where x.a = :n
      materialize-cte: with t as (select b.author.id as a, count(*) as n from Book b group by b.author.id) select w.id, x.n from Author w join t x on x.a = w.id
      merge-derived: select r.id, x.pages from Review r join (select b.id as id, b.pages as pages from Book b join b.author a where a.born > :n) x on x.id = r.book.id
      subquery-to-exists: from Author a where a.born in (select b.pages from Book b where b.author = a)
      subquery-to-exists: from Author a where a.born = any (select b.pages from Book b where b.author = a)
      not-in: from Author a where a.id not in (select b.author.id from Book b where b.pages > :n)
      not-in: from Author a where a.born <> all (select b.pages from Book b where b.pages > :n)
      not-in: from Author a where (a.id, a.born) not in (select b.author.id, b.pages from Book b)
      decorrelate: from Author a where size(a.books) > :n
      decorrelate: select a.id, (select max(b.pages) from Book b where b.author = a) from Author a
      decorrelate: from Book b where b.pages > (select avg(o.pages) from Book o where o.author = b.author)
      push-keys: select a.id, t.n from Author a join (select b.author.id as a, count(*) as n from Book b group by b.author.id) t on t.a = a.id where a.born = :n
      split-or: from Book b join b.author a where a.born = :n or b.pages = :n
      split-or: from Author a where a.born = :n or exists (select 1 from Book b where b.author = a and b.pages = :n)
      push-limit: from Book b left join fetch b.author order by b.pages, b.id limit :n
      push-limit: from Book b left join fetch b.author order by b.id limit :n offset :n
      push-limit: select a.id, size(a.books) from Author a order by a.id limit :n offset :n
      sort-last: select b from Book b join b.author a where a.born = :n order by b.id desc limit :n
      null-safe-join: select a.id, b.id from Author a join Book b on b.pages is not distinct from a.born
      join-to-exists: select distinct a from Author a join a.books b where b.pages > :n
      join-to-exists: select max(a.born) from Author a join a.books b join b.reviews r
      aggregate-first: select a.born, count(r), sum(b.pages), avg(r.stars) from Author a join a.books b join b.reviews r group by a.born
      aggregate-first: select a.id, count(distinct b), count(distinct r) from Author a left join a.books b left join b.reviews r group by a.id
      aggregate-first: select count(*) filter (where r.stars > :n) from Book b join b.reviews r""";

  private static final int VALUE = 2;

  @AutoClose private final TestDatabase database = TestServer.shared().createDatabase();
  @AutoClose private Connection plain;
  @AutoClose private Connection dpsub;
  @AutoClose private Rereading rereading;

  @Entity(name = "Author")
  static class Author {
    @Id int id;
    Integer born;

    @OneToMany(mappedBy = "author")
    List<Book> books;
  }

  @Entity(name = "Book")
  static class Book {
    @Id int id;
    Integer pages;

    @ManyToOne(fetch = FetchType.LAZY)
    Author author;

    @OneToMany(mappedBy = "book")
    List<Review> reviews;
  }

  @Entity(name = "Review")
  static class Review {
    @Id int id;
    Integer stars;

    @ManyToOne(fetch = FetchType.LAZY)
    Book book;
  }

  @BeforeEach
  void createTables() throws IOException, SQLException {
    database.execute(
        """
        CREATE TABLE author (id int PRIMARY KEY, born int);
        CREATE TABLE book (id int PRIMARY KEY, pages int, author_id int REFERENCES author);
        CREATE TABLE review (id int PRIMARY KEY, stars int, book_id int REFERENCES book);
        INSERT INTO author SELECT g, nullif(g % 5, 4) FROM generate_series(1, 12) g;
        INSERT INTO book SELECT g, nullif(g % 7, 0), 1 + g % 9 FROM generate_series(1, 40) g;
        INSERT INTO review SELECT g, nullif(g % 6, 0), 1 + g % 30 FROM generate_series(1, 90) g;
        ANALYZE""");
    plain = database.connect();
    rereading = new Rereading(database);
    dpsub = database.connectDpsub();
  }

  @TestFactory
  Stream<DynamicTest> hibernate() {
    List<String> sent = new ArrayList<>();
    Configuration configuration =
        new Configuration()
            .setProperty("jakarta.persistence.jdbc.url", database.url())
            .setStatementInspector(
                sql -> {
                  sent.add(sql);
                  return sql;
                });
    Stream.of(Author.class, Book.class, Review.class).forEach(configuration::addAnnotatedClass);
    List<DynamicTest> tests = new ArrayList<>();
    try (SessionFactory sessions = configuration.buildSessionFactory();
        Session session = sessions.openSession()) {
      for (String line : HQL.lines().toList()) {
        String[] ruleAndQuery = line.split(": ", 2);
        sent.clear();
        SelectionQuery<Object> query = session.createSelectionQuery(ruleAndQuery[1], Object.class);
        if (ruleAndQuery[1].contains(":n")) {
          query.setParameter("n", VALUE);
        }
        query.list();
        String sql = sent.get(0);
        int markers = (int) sql.chars().filter(each -> each == '?').count();
        tests.add(fires(ruleAndQuery[0], new SentQuery(sql, Collections.nCopies(markers, VALUE))));
      }
    }
    return tests.stream();
  }

  @TestFactory
  Stream<DynamicTest> jooq() {
    System.setProperty("org.jooq.no-logo", "true");
    System.setProperty("org.jooq.no-tips", "true");
    Table<?> author = table(name("public", "author"));
    Table<?> book = table(name("public", "book"));
    Table<?> review = table(name("public", "review"));
    Field<Integer> authorId = column("author", "id");
    Field<Integer> born = column("author", "born");
    Field<Integer> bookId = column("book", "id");
    Field<Integer> pages = column("book", "pages");
    Field<Integer> writer = column("book", "author_id");
    Field<Integer> reviewed = column("review", "book_id");
    Table<?> written = author.join(book).on(writer.eq(authorId));
    var totals = select(writer, count().as("n")).from(book).groupBy(writer);
    CommonTableExpression<?> cte = name("totals").fields("author_id", "n").as(totals);
    Table<?> grouped = totals.asTable();
    Table<?> joined = select(bookId, born).from(written).where(pages.gt(VALUE)).asTable();
    var withTotals =
        with(cte)
            .select(born, cte.field("n"))
            .from(author)
            .join(cte)
            .on(authorId.eq(cte.field("author_id", Integer.class)));
    return Stream.of(
        fires("materialize-cte", withTotals),
        fires(
            "inline-cte",
            with(cte)
                .select(authorId)
                .from(author)
                .where(authorId.in(select(cte.field("author_id", Integer.class)).from(cte)))
                .and(born.lt(select(max(cte.field("n", Integer.class))).from(cte)))),
        fires(
            "merge-derived",
            select(reviewed, joined.field(born))
                .from(review)
                .join(joined)
                .on(reviewed.eq(joined.field(bookId)))),
        fires(
            "subquery-to-exists",
            select(authorId)
                .from(author)
                .where(born.in(select(pages).from(book).where(writer.eq(authorId))))
                .and(authorId.gt(VALUE))),
        fires(
            "not-in",
            select(authorId).from(author).where(authorId.notIn(select(writer).from(book)))),
        fires(
            "not-in",
            select(authorId)
                .from(author)
                .where(row(authorId, born).notIn(select(writer, pages).from(book)))),
        fires(
            "not-in",
            select(authorId).from(author).where(authorId.ne(DSL.all(select(writer).from(book))))),
        fires(
            "decorrelate",
            select(authorId, field(selectCount().from(book).where(writer.eq(authorId))))
                .from(author)),
        fires(
            "push-keys",
            select(authorId, grouped.field("n"))
                .from(author)
                .leftJoin(grouped)
                .on(authorId.eq(grouped.field(writer)))
                .where(born.eq(VALUE))),
        fires(
            "split-or",
            select(bookId, born)
                .from(written)
                .where(born.eq(VALUE).or(pages.eq(VALUE)))
                .and(bookId.gt(VALUE))),
        fires(
            "split-or",
            select(authorId)
                .from(author)
                .where(
                    born.eq(VALUE).or(exists(selectOne().from(book).where(writer.eq(authorId)))))),
        fires(
            "push-limit",
            select(bookId, born)
                .from(book)
                .leftJoin(author)
                .on(writer.eq(authorId))
                .orderBy(bookId.desc())
                .limit(5)
                .offset(VALUE)),
        fires(
            "push-limit",
            select(bookId, born)
                .from(book)
                .leftJoin(author)
                .on(writer.eq(authorId))
                .orderBy(pages, bookId)
                .seek(VALUE, VALUE)
                .limit(5)),
        fires(
            "sort-last",
            select(pages).from(written).where(born.eq(VALUE)).orderBy(bookId).limit(VALUE)),
        fires(
            "null-safe-join",
            select(authorId, bookId).from(author).join(book).on(pages.isNotDistinctFrom(born))),
        fires(
            "join-to-exists", selectDistinct(authorId, born).from(written).where(pages.gt(VALUE))),
        fires(
            "aggregate-first",
            select(born, count(), sum(pages), avg(pages), countDistinct(reviewed))
                .from(written)
                .join(review)
                .on(reviewed.eq(bookId))
                .groupBy(born)
                .having(count().gt(VALUE))));
  }

  /** Qualified by schema, as jOOQ's generated classes are. */
  private static Field<Integer> column(String table, String name) {
    return field(name("public", table, name), Integer.class);
  }

  private DynamicTest fires(String rule, Select<?> query) {
    var postgres = DSL.using(SQLDialect.POSTGRES);
    return fires(rule, new SentQuery(postgres.render(query), postgres.extractBindValues(query)));
  }

  private DynamicTest fires(String rule, SentQuery query) {
    return dynamicTest(
        rule + ": " + query.sql(),
        () -> {
          assertThat(query.on(plain).error()).isEmpty();
          assertThat(new EveryForm(plain, dpsub).assertSameAnswer(query)).contains(rule);
          rereading.assertNoDisagreement(query);
        });
  }
}
