/* The JSON Schemas of the configuration files, for editors. */
import { DESTINATION_FILE } from '../../apps/forwarder/src/destination-file.ts';
import { jsonSchemaOf } from '../../packages/config/src/yaml/index.ts';
import { PUBLISH_FILE } from '../../packages/publishing/src/publish-file.ts';
import { PROFILE_FILE } from '../../packages/sources/src/profile-file.ts';

export const JSON_SCHEMAS = {
  destination: jsonSchemaOf(DESTINATION_FILE),
  publish: jsonSchemaOf(PUBLISH_FILE),
  source: jsonSchemaOf(PROFILE_FILE),
};
