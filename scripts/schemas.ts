// Writes the published JSON Schemas. A test fails when they are out of date.
import { writeFileSync } from "node:fs";
import { configSchema } from "../runner/options/schema.ts";

writeFileSync("docs/schemas/config.json", `${JSON.stringify(configSchema(), undefined, 2)}\n`);
