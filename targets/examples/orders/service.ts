import { createServer, type Server } from "node:http";
import { Pool } from "pg";
import { Connections } from "../../reference/connections.ts";
import { Audit } from "./audit.ts";
import { route } from "./routes.ts";

export interface Service {
  readonly server: Server;
  readonly connections: Connections;
  readonly pool: Pool;
  readonly audit: Audit;
}

export function createService(): Service {
  // Configured by PGHOST, PGUSER and PGPASSWORD.
  const pool = new Pool();
  // With no listener, an idle connection that breaks would end the process.
  pool.on("error", (error) => console.error(`database: ${error.message}`));
  const audit = new Audit();
  const server = createServer((request, response) => {
    audit.countRequest();
    void route(request, response, pool);
  });
  return { server, connections: new Connections(server), pool, audit };
}
