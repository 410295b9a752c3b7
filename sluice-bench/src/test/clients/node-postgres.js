// Prints what node-postgres makes of the database in PGDATABASE, which has schema.sql.
const { Pool } = require("pg");

async function main() {
  const pool = new Pool({ max: 3, statement_timeout: 60000, application_name: "shop" });
  const client = await pool.connect();
  async function show(query, values) {
    try {
      const { command, rowCount, fields, rows } = await client.query(query, values);
      const columns = fields.map((each) => [each.name, each.dataTypeID, each.columnID]);
      console.log(JSON.stringify({ command, rowCount, columns, rows }));
    } catch (error) {
      console.log(JSON.stringify({ code: error.code, position: error.position }));
    }
  }
  await show("SELECT * FROM items ORDER BY id");
  await show("SELECT current_setting('application_name') AS name, current_user, $1::regclass AS r", ["items"]);
  await show("BEGIN");
  const uuid = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11";
  await show(
    "INSERT INTO kinds (a, c, d, e, g, h, j, l, m, n, o) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
    [true, 0.1, "1.50", "é'", Buffer.from([0, 255]), uuid, { a: [1] }, new Date(1e12), "1 day 2 hours", [1, null], 4e9],
  );
  await show("SELECT * FROM kinds");
  await show("SELECT nothing FROM kinds");
  await show("SELECT 1");
  await show("ROLLBACK");
  for (const ids of [[1], [2, 1], []]) {
    await show({ name: "some", text: "SELECT name FROM items WHERE id = ANY ($1) ORDER BY 1", values: [ids] });
  }
  await show({ text: "SELECT i FROM generate_series(1, $1::int) AS i", values: [5], rows: 2 });
  await show("SELECT attname FROM pg_attribute WHERE attrelid = $1::regclass AND attnum > 0 ORDER BY attnum", ["stocked"]);
  client.release();
  const answers = await Promise.all([1, 2, 3, 4, 5, 6].map((i) => pool.query("SELECT $1::int * 2 AS n", [i])));
  console.log(JSON.stringify(answers.map((each) => each.rows)));
  await pool.end();
}

main();
