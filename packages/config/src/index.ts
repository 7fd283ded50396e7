export { counted, formatCount } from './counts.ts';
export { hideCredentials } from './credentials.ts';
export { type Layer, splitSettings } from './layers.ts';
export { resembles } from './resembles.ts';
export { readSettings, type Schema, type Setting, type Settings, setting } from './schema.ts';
export { type NamedSecret, readSecret } from './secret.ts';
export { refuseUnknownSettings } from './unknown-settings.ts';
export { UsageError } from './usage-error.ts';
export { byteSize, formatBytes, integer, list, oneOf, parsed, text, url, type Value, yesOrNo } from './values.ts';
