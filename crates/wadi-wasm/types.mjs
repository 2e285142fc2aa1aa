// types.mjs FILE writes the TypeScript types of the Rust types that api.schema.json describes.
import { readFileSync, writeFileSync } from "node:fs";

import { compile } from "json-schema-to-typescript";

const { definitions } = JSON.parse(readFileSync(new URL("api.schema.json", import.meta.url), "utf8"));

/** Names "any value" `Json`, and takes `null` from the fields that are left out rather than empty. */
function refined(schema, isOptional = false) {
  if (schema === true) return { tsType: "Json" };
  if (typeof schema !== "object") return schema;
  const { properties, required = [], additionalProperties, items, type } = schema;
  const result = { ...schema };
  if (properties) {
    const refine = ([name, field]) => [name, refined(field, !required.includes(name))];
    result.properties = Object.fromEntries(Object.entries(properties).map(refine));
  }
  if (additionalProperties) result.additionalProperties = refined(additionalProperties);
  if (items) result.items = refined(items);
  if (isOptional && Array.isArray(type)) result.type = type.filter((name) => name !== "null");
  for (const keyword of ["anyOf", "oneOf", "allOf"].filter((keyword) => keyword in schema)) {
    result[keyword] = schema[keyword].filter((way) => !isOptional || way.type !== "null").map((way) => refined(way));
  }
  return result;
}

const named = {
  ...Object.fromEntries(Object.entries(definitions).map(([name, schema]) => [name, refined(schema)])),
  Json: { tsType: "null | boolean | number | string | Json[] | { [name: string]: Json }" },
  Fields: { tsType: "Record<string, Json>" },
  Secret: { tsType: "Fields | (Fields | null)[]", description: "A list holds the versions, oldest first, with `null` for a deleted one." },
};
const options = { additionalProperties: false, unreachableDefinitions: true, bannerComment: "// Generated from Wadi's Rust types." };
const types = await compile({ type: "object", definitions: named }, "Definitions", options);
writeFileSync(process.argv[2], types.replace(/^ \*\n \* This interface was referenced.*\n.*\n/gm, "").replace(/^\/\*\*\n \* This interface was referenced.*\n.*\n \*\/\n/gm, ""));
