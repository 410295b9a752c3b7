-- Sluice shows expressions as they were written, so these are written as PostgreSQL shows them.
CREATE SCHEMA shop;
CREATE TABLE items (
  id serial PRIMARY KEY,
  name varchar(20) NOT NULL DEFAULT 'new',
  price numeric(10,2) CHECK (price > 0::numeric),
  stock smallint DEFAULT 5,
  tags text[],
  ticket bigint GENERATED ALWAYS AS IDENTITY,
  UNIQUE (name, price)
);
CREATE INDEX ON items (price DESC, stock) INCLUDE (name);
CREATE TABLE shop."Order Lines" (
  "Order" int, line int, "select" char(3) DEFAULT 'abc', at timestamptz(3) DEFAULT now(),
  day date DEFAULT '2020-01-01', PRIMARY KEY (line, "Order")
);
CREATE UNIQUE INDEX "Once" ON shop."Order Lines" ("select") NULLS NOT DISTINCT;
CREATE TABLE kinds (
  a boolean, b real, c double precision, d numeric, e text, f varchar, g bytea, h uuid, i json,
  j jsonb, k time(2), l timestamp, m interval, n int[], o oid, p name, q "char", r varchar(3)[]
);
CREATE VIEW stocked AS SELECT id,
    name
   FROM items
  WHERE stock > 0;
CREATE SEQUENCE shop.tickets AS smallint START 100 INCREMENT -10 MINVALUE 0 MAXVALUE 100 CYCLE;
CREATE FUNCTION bump(a int, b text DEFAULT 'x') RETURNS int LANGUAGE sql IMMUTABLE STRICT
  AS 'SELECT a + 1';
CREATE FUNCTION bump(numeric) RETURNS SETOF numeric LANGUAGE sql AS 'SELECT $1';
CREATE FUNCTION shop.pairs(n int) RETURNS TABLE (x int, y text) LANGUAGE sql STABLE
  AS 'SELECT n, n::text';
CREATE FUNCTION halves(n int, OUT low int, OUT high int) LANGUAGE sql AS 'SELECT n / 2, n - n / 2';
CREATE ROLE clerks;
CREATE USER ann IN ROLE clerks;
GRANT SELECT, INSERT ON items TO ann;
GRANT USAGE ON SCHEMA shop TO clerks;
INSERT INTO items (name, price, tags) VALUES ('tea', 2.5, '{hot,"a b"}'), ('rice', 1, NULL);
