-- A generated shop. random() ^ n gives skew: a few customers place many orders, and a few
-- products sell most. Several columns follow from others, which the planner does not know.
SELECT setseed(0.42);

CREATE TABLE regions AS
SELECT id::int, name
FROM unnest(ARRAY['Europe', 'North America', 'Asia', 'Oceania']) WITH ORDINALITY r (name, id);

CREATE TABLE countries (id, region_id, code, currency) AS
VALUES (1, 2, 'US', 'USD'), (2, 1, 'DE', 'EUR'), (3, 1, 'GB', 'GBP'), (4, 1, 'FR', 'EUR'),
       (5, 3, 'JP', 'JPY'), (6, 2, 'CA', 'CAD'), (7, 1, 'NL', 'EUR'), (8, 4, 'AU', 'AUD'),
       (9, 1, 'SE', 'SEK'), (10, 3, 'SG', 'SGD'), (11, 1, 'CH', 'CHF'), (12, 4, 'NZ', 'NZD');

-- The oldest customers order most, and are the likeliest to be businesses.
CREATE TABLE customers AS
SELECT id, 'Customer ' || id AS name, 'customer' || id || '@example.com' AS email,
       1 + floor(12 * random() ^ 2.5)::int AS country_id,
       CASE WHEN random() < 200.0 / (id + 200) THEN 'business' ELSE 'consumer' END AS segment
FROM generate_series(1, 12000) id;

CREATE TABLE addresses AS
SELECT id, id AS customer_id, country_id,
       'City ' || country_id || '-' || floor(30 * random() ^ 2) AS city
FROM customers;

CREATE TABLE categories AS
SELECT id, CASE WHEN id > 6 THEN 1 + id % 6 END AS parent_id,
       coalesce((ARRAY['Electronics', 'Home', 'Garden', 'Sport', 'Toys', 'Books'])[id],
                'Category ' || id) AS name
FROM generate_series(1, 66) id;

CREATE TABLE suppliers AS
SELECT id, 'Supplier ' || id AS name, 1 + floor(12 * random() ^ 2)::int AS country_id
FROM generate_series(1, 80) id;

CREATE TABLE brands AS
SELECT id, 'Brand ' || id AS name, 1 + id % 80 AS supplier_id, id % 10 = 0 AS premium
FROM generate_series(1, 240) id;

-- A brand keeps to one category, and premium brands cost more.
CREATE TABLE products AS
SELECT id, 'Product ' || id AS name, brand_id, 7 + brand_id % 60 AS category_id,
       round((5 + 95 * random() ^ 2)::numeric * CASE WHEN brand_id % 10 = 0 THEN 8 ELSE 1 END, 2)
         AS price
FROM (SELECT id, 1 + floor(240 * random() ^ 2)::int AS brand_id FROM generate_series(1, 4000) id) p;

CREATE TABLE warehouses AS SELECT id, 'Warehouse ' || code AS name, id AS country_id FROM countries;

CREATE TABLE carriers AS
SELECT id::int, name
FROM unnest(ARRAY['Post', 'Parcel', 'Express', 'Freight']) WITH ORDINALITY c (name, id);

CREATE TABLE coupons AS
SELECT id, 'SAVE' || id AS code, 5 * (1 + id % 5) AS percent FROM generate_series(1, 60) id;

-- Only recent orders are still open, and each coupon ran for a few days.
CREATE TABLE orders AS
SELECT id, customer_id, customer_id AS address_id, date '2023-01-01' + id / 55 AS placed_on,
       CASE WHEN id > 39400 THEN 'open' WHEN random() < 0.03 THEN 'cancelled' ELSE 'delivered' END
         AS status,
       CASE WHEN random() < 0.15 THEN 1 + id / 667 END AS coupon_id
FROM (SELECT id, 1 + floor(12000 * random() ^ 2.5)::int AS customer_id
      FROM generate_series(1, 40000) id) o;

CREATE TABLE order_items AS
SELECT i.id, order_id, product_id, 1 + floor(4 * random() ^ 3)::int AS quantity, p.price
FROM (SELECT id, 1 + floor(40000 * random())::int AS order_id,
             1 + floor(4000 * random() ^ 3)::int AS product_id
      FROM generate_series(1, 110000) id) i
JOIN products p ON p.id = i.product_id
ORDER BY order_id;

-- Businesses pay by invoice, and ship by freight.
CREATE TABLE payments AS
SELECT o.id, o.id AS order_id,
       CASE WHEN c.segment = 'business' THEN 'invoice' WHEN random() < 0.7 THEN 'card'
            ELSE 'wallet' END AS method
FROM orders o JOIN customers c ON c.id = o.customer_id
WHERE o.status <> 'cancelled';

CREATE TABLE shipments AS
SELECT o.id, o.id AS order_id, c.country_id AS warehouse_id,
       CASE WHEN c.segment = 'business' THEN 4 ELSE 1 + floor(3 * random() ^ 2)::int END
         AS carrier_id,
       o.placed_on + 1 + floor(12 * random() ^ 4)::int AS shipped_on
FROM orders o JOIN customers c ON c.id = o.customer_id
WHERE o.status = 'delivered';

-- Dear items come back more often, and what came back is rated badly.
CREATE TABLE returns AS
SELECT id, id AS order_item_id,
       (ARRAY['unwanted', 'damaged', 'wrong item'])[1 + floor(3 * random() ^ 2)] AS reason
FROM order_items
WHERE random() < CASE WHEN price > 100 THEN 0.2 ELSE 0.03 END;

CREATE TABLE reviews AS
SELECT i.id, i.product_id, o.customer_id,
       CASE WHEN r.id IS NULL THEN 5 - floor(3 * random() ^ 2)::int
            ELSE 1 + floor(2 * random())::int END AS stars
FROM order_items i JOIN orders o ON o.id = i.order_id LEFT JOIN returns r ON r.id = i.id
WHERE random() < 0.15;

-- Every table has a primary key, and every reference has a foreign key and an index.
DO $$
DECLARE
  name text;
  link record;
BEGIN
  FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = current_schema LOOP
    EXECUTE format('ALTER TABLE %I ADD PRIMARY KEY (id)', name);
  END LOOP;
  FOR link IN
    SELECT table_name, column_name, target
    FROM information_schema.columns
    JOIN (VALUES ('region', 'regions'), ('country', 'countries'), ('customer', 'customers'),
                 ('address', 'addresses'), ('parent', 'categories'), ('category', 'categories'),
                 ('supplier', 'suppliers'), ('brand', 'brands'), ('product', 'products'),
                 ('warehouse', 'warehouses'), ('carrier', 'carriers'), ('coupon', 'coupons'),
                 ('order', 'orders'), ('order_item', 'order_items')) known (prefix, target)
      ON column_name = prefix || '_id'
    WHERE table_schema = current_schema
  LOOP
    EXECUTE format('ALTER TABLE %I ADD FOREIGN KEY (%I) REFERENCES %I',
                   link.table_name, link.column_name, link.target);
    EXECUTE format('CREATE INDEX ON %I (%I)', link.table_name, link.column_name);
  END LOOP;
END
$$;

CREATE VIEW order_lines AS
SELECT o.id AS order_id, o.placed_on, c.name AS customer, a.city, n.code AS country, pay.method,
       i.quantity, p.name AS product, cat.name AS category, b.name AS brand, s.name AS supplier,
       r.reason
FROM orders o
JOIN customers c ON c.id = o.customer_id
JOIN addresses a ON a.id = o.address_id
JOIN countries n ON n.id = a.country_id
JOIN payments pay ON pay.order_id = o.id
JOIN order_items i ON i.order_id = o.id
JOIN products p ON p.id = i.product_id
JOIN categories cat ON cat.id = p.category_id
JOIN brands b ON b.id = p.brand_id
JOIN suppliers s ON s.id = b.supplier_id
LEFT JOIN returns r ON r.order_item_id = i.id;

CREATE VIEW customer_totals AS
SELECT o.customer_id, count(DISTINCT o.id) AS orders, sum(i.quantity * i.price) AS spent
FROM orders o JOIN order_items i ON i.order_id = o.id
GROUP BY o.customer_id;

CREATE UNIQUE INDEX ON customers (email);
CREATE INDEX ON orders (placed_on);
VACUUM ANALYZE;
