/* The JSON Schemas of the configuration files, for editors. */
import { DESTINATION_FILE } from '../apps/forwarder/src/destination-file.ts';
import { jsonSchemaOf } from '../packages/config/src/yaml/index.ts';
import { PUBLISH_FILE } from '../packages/publishing/src/publish-file.ts';
import { PROFILE_FILE } from '../packages/sources/src/profile-file.ts';

export const SCHEMAS = {
  destination: DESTINATION_FILE,
  publish: PUBLISH_FILE,
  source: PROFILE_FILE,
};

export function schemaFile(name: string): URL {
  return new URL(`../schemas/${name}.schema.json`, import.meta.url);
}

export function schemaText(schema: Parameters<typeof jsonSchemaOf>[0]): string {
  return `${JSON.stringify(jsonSchemaOf(schema), null, 2)}\n`;
}
