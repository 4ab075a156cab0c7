
-- 1. The database behind the URL becomes the site "home". Two more join it.
CREATE SITE eu URL 'jdbc:h2:mem:eu;DB_CLOSE_DELAY=-1';
CREATE SITE us URL 'jdbc:h2:mem:us;DB_CLOSE_DELAY=-1';

-- 2. A small shop, in ordinary SQL.
CREATE TABLE country (code CHAR(2) PRIMARY KEY, name VARCHAR(20));
CREATE TABLE product (id INT PRIMARY KEY, name VARCHAR(20), price DECIMAL(7,2));
CREATE TABLE customer (id INT PRIMARY KEY, name VARCHAR(20), country CHAR(2), credit DECIMAL(7,2));
CREATE TABLE purchase (id INT PRIMARY KEY, customer_id INT, product_id INT, quantity INT);
CREATE TABLE employee (id INT PRIMARY KEY, name VARCHAR(20), salary INT);
INSERT INTO country VALUES ('DE', 'Germany'), ('FR', 'France'), ('US', 'United States');
INSERT INTO product VALUES (1, 'Kettle', 39.90), (2, 'Teapot', 24.50), (3, 'Cup', 6.00);
INSERT INTO customer VALUES (1, 'Ada', 'DE', 100), (2, 'Blaise', 'FR', 100), (3, 'Grace', 'US', 100);
INSERT INTO purchase VALUES (1, 1, 1, 2), (2, 1, 1, 1), (3, 2, 3, 6), (4, 3, 2, 1), (5, 3, 3, 4);
INSERT INTO employee VALUES (1, 'Edgar', 5200), (2, 'Jim', 4800);

-- 3. One statement says where a table's rows live, and moves them there.
-- At one site:
DISTRIBUTE TABLE product AT us;
-- Replicated:
DISTRIBUTE TABLE country AT home COPIES (eu, us);
-- Split by rows, with each purchase beside its customer:
DISTRIBUTE TABLE customer BY ROWS (WHERE (country IN ('DE', 'FR')) AT eu, OTHERWISE AT us);
DISTRIBUTE TABLE purchase WITH customer (customer_id);
-- Split by columns, and one part again by hash:
DISTRIBUTE TABLE employee BY COLUMNS ((salary) AT home, OTHERWISE BY HASH (id) (AT eu, AT us));

SHOW FRAGMENTS;

-- 4. A join across the sites gives what one database would give.
SELECT n.name AS country, p.name AS product, SUM(o.quantity) AS pieces, SUM(o.quantity * p.price) AS revenue
FROM purchase o JOIN customer c ON c.id = o.customer_id JOIN country n ON n.code = c.country
JOIN product p ON p.id = o.product_id GROUP BY n.name, p.name ORDER BY revenue DESC;

-- Its plan shows the SQL that each site gets.
EXPLAIN SELECT n.name AS country, p.name AS product, SUM(o.quantity) AS pieces, SUM(o.quantity * p.price) AS revenue
FROM purchase o JOIN customer c ON c.id = o.customer_id JOIN country n ON n.code = c.country
JOIN product p ON p.id = o.product_id GROUP BY n.name, p.name ORDER BY revenue DESC;

-- 5. Ada lives at eu and Grace at us. Two-phase commit changes both or neither.
BEGIN;
UPDATE customer SET credit = credit - 25 WHERE id = 1;
UPDATE customer SET credit = credit + 25 WHERE id = 3;
COMMIT;
SELECT name, credit FROM customer WHERE id IN (1, 3) ORDER BY id;
