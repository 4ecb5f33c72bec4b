-- Most of these were chosen because PostgreSQL plans them badly. Only an index repairs the two
-- after "paging", and the last three need no repair.

-- name: orm-11-tables
-- parameters: 'Supplier 41' 'damaged'
select r1_0.id, r1_0.reason, o1_0.placed_on, c1_0.email, c2_0.code, w1_0.name, c3_0.name, p1_0.name
from returns r1_0
join order_items i1_0 on i1_0.id = r1_0.order_item_id
join orders o1_0 on o1_0.id = i1_0.order_id
join customers c1_0 on c1_0.id = o1_0.customer_id
join countries c2_0 on c2_0.id = c1_0.country_id
join shipments s1_0 on s1_0.order_id = o1_0.id
join warehouses w1_0 on w1_0.id = s1_0.warehouse_id
join carriers c3_0 on c3_0.id = s1_0.carrier_id
join products p1_0 on p1_0.id = i1_0.product_id
join brands b1_0 on b1_0.id = p1_0.brand_id
join suppliers s2_0 on s2_0.id = b1_0.supplier_id
where s2_0.name = ? and r1_0.reason = ?
order by r1_0.id;

-- name: report-13-tables
SELECT b.name, origin.code, sum(i.quantity) AS units
FROM order_items i
JOIN orders o ON o.id = i.order_id
JOIN payments pay ON pay.order_id = o.id
JOIN customers c ON c.id = o.customer_id
JOIN addresses a ON a.id = o.address_id
JOIN countries n ON n.id = a.country_id
JOIN regions r ON r.id = n.region_id
JOIN products p ON p.id = i.product_id
JOIN categories cat ON cat.id = p.category_id
JOIN categories top ON top.id = cat.parent_id
JOIN brands b ON b.id = p.brand_id
JOIN suppliers s ON s.id = b.supplier_id
JOIN countries origin ON origin.id = s.country_id
WHERE r.name = 'Europe' AND top.name = 'Garden' AND origin.code = 'JP' AND c.segment = 'consumer'
GROUP BY b.name, origin.code
ORDER BY units DESC, b.name;

-- name: report-15-tables
SELECT sup.name AS supplier, k.name AS carrier, count(*) AS returned, min(v.stars) AS stars
FROM returns ret
JOIN order_items i ON i.id = ret.order_item_id
JOIN orders o ON o.id = i.order_id
JOIN payments pay ON pay.order_id = o.id
JOIN shipments s ON s.order_id = o.id
JOIN carriers k ON k.id = s.carrier_id
JOIN warehouses w ON w.id = s.warehouse_id
JOIN countries n ON n.id = w.country_id
JOIN regions r ON r.id = n.region_id
JOIN products p ON p.id = i.product_id
JOIN brands b ON b.id = p.brand_id
JOIN suppliers sup ON sup.id = b.supplier_id
JOIN categories cat ON cat.id = p.category_id
JOIN categories top ON top.id = cat.parent_id
LEFT JOIN reviews v ON v.product_id = p.id AND v.customer_id = o.customer_id
WHERE ret.reason = 'damaged' AND r.name = 'Asia' AND top.name = 'Electronics'
  AND o.placed_on >= date '2024-01-01'
GROUP BY sup.name, k.name
ORDER BY returned DESC, supplier, carrier;

-- name: wide-view
-- parameters: 'Supplier 77'
SELECT order_id, placed_on, customer, product, quantity
FROM order_lines
WHERE supplier = ? AND reason = 'damaged'
ORDER BY order_id, product, quantity;

-- name: grouped-view
-- parameters: 'City 9-3'
SELECT c.name, t.orders, t.spent
FROM customers c
JOIN addresses a ON a.customer_id = c.id
LEFT JOIN customer_totals t ON t.customer_id = c.id
WHERE a.city = ?
ORDER BY c.name;

-- name: correlated-average
SELECT p.name, p.price
FROM products p
WHERE p.price > 2 * (SELECT avg(q.price) FROM products q WHERE q.category_id = p.category_id)
ORDER BY p.name;

-- name: correlated-counts
SELECT a.city,
       (SELECT count(*) FROM addresses b WHERE b.city = a.city) AS neighbours
FROM addresses a
WHERE a.id <= 300
ORDER BY a.id;

-- name: not-in
SELECT c.email
FROM customers c
WHERE c.id BETWEEN 11000 AND 11040
  AND c.id NOT IN (SELECT o.customer_id
                   FROM orders o JOIN order_items i ON i.order_id = o.id
                   WHERE i.price > 10)
ORDER BY c.email;

-- name: or-across-tables
-- parameters: 'customer700@example.com' 3456
SELECT o.id, o.placed_on, c.name, i.quantity
FROM order_items i
JOIN orders o ON o.id = i.order_id
JOIN customers c ON c.id = o.customer_id
WHERE c.email = ? OR i.product_id = ?
ORDER BY i.id;

-- name: fan-out
SELECT c.segment, count(DISTINCT o.id) AS orders, count(DISTINCT v.id) AS reviews
FROM customers c
LEFT JOIN orders o ON o.customer_id = c.id
LEFT JOIN reviews v ON v.customer_id = c.id
GROUP BY c.segment
ORDER BY c.segment;

-- name: paging
SELECT o.id, o.placed_on, o.status,
       (SELECT sum(i.quantity * i.price) FROM order_items i WHERE i.order_id = o.id) AS total
FROM orders o
ORDER BY o.id DESC
LIMIT 20 OFFSET 20000;

-- name: login
-- parameters: 'customer700@example.com'
SELECT id, name FROM customers WHERE lower(email) = ?;

-- name: dearest-bulk-items
-- parameters: 4
SELECT id, order_id, price FROM order_items WHERE quantity = ? ORDER BY price DESC, id LIMIT 10;

-- name: lookup-by-key
-- parameters: 1234
select p1_0.id, p1_0.name, p1_0.price, b1_0.name, c1_0.name, s1_0.name
from products p1_0
join brands b1_0 on b1_0.id = p1_0.brand_id
join categories c1_0 on c1_0.id = p1_0.category_id
join suppliers s1_0 on s1_0.id = b1_0.supplier_id
where p1_0.id = ?;

-- name: scan-and-sum
SELECT quantity, count(*) AS items, sum(price) AS value
FROM order_items
GROUP BY quantity
ORDER BY quantity;

-- name: plain-join
SELECT o.status, count(*) AS orders
FROM orders o JOIN payments p ON p.id = o.id
WHERE p.method = 'card'
GROUP BY o.status
ORDER BY o.status;
