CREATE TABLE region (id int PRIMARY KEY, name text NOT NULL);
CREATE TABLE customer (id int PRIMARY KEY, name text NOT NULL, region_id int REFERENCES region);
CREATE TABLE product (
  id int PRIMARY KEY,
  name text NOT NULL,
  sizes int[] DEFAULT '{38,40}',
  details jsonb DEFAULT '{"colour": "red"}');
CREATE TABLE purchase (id int PRIMARY KEY, customer_id int NOT NULL REFERENCES customer);
CREATE TABLE line (
  id int PRIMARY KEY,
  purchase_id int NOT NULL REFERENCES purchase,
  product_id int NOT NULL REFERENCES product);

INSERT INTO region SELECT n, 'region ' || n FROM generate_series(0, 49) n;
INSERT INTO customer SELECT n, 'customer ' || n, n % 50 FROM generate_series(0, 99) n;
INSERT INTO product SELECT n, 'product ' || n FROM generate_series(0, 29) n;
INSERT INTO purchase SELECT n, n % 100 FROM generate_series(0, 199) n;
INSERT INTO line SELECT n, n % 200, n % 30 FROM generate_series(0, 399) n;
ANALYZE region, customer, product, purchase, line;
