// Writes the published JSON Schemas and the API's option types. `.ci/run` fails when they are out of date.
import { writeFileSync } from "node:fs";
import { createGenerator } from "ts-json-schema-generator";
import { configSchema } from "../runner/options/schema.ts";
import { optionTypes } from "./option-types.ts";

function schemaOf(path: string, type: string): object {
  // Later releases may add fields.
  return createGenerator({ path, type, additionalProperties: true, skipTypeCheck: true }).createSchema(type);
}

const schemas = {
  config: configSchema(),
  result: schemaOf("suites/model/merged.ts", "ResultFile"),
  replay: schemaOf("suites/model/chaos.ts", "Replay"),
  certificate: schemaOf("suites/model/certificate.ts", "Certificate"),
};
for (const [name, schema] of Object.entries(schemas))
  writeFileSync(`docs/schemas/${name}.json`, `${JSON.stringify(schema, undefined, 2)}\n`);
writeFileSync("runner/api/options.ts", optionTypes());
