import { Client } from "pg";

const client = new Client();
await client.connect();
await client.query(`
  CREATE TABLE IF NOT EXISTS orders (id integer PRIMARY KEY, item text NOT NULL);
  INSERT INTO orders VALUES (1, 'kettle'), (2, 'teapot') ON CONFLICT DO NOTHING;
`);
await client.end();
console.log("migrated");
