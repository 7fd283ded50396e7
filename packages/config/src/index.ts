export { counted, formatCount } from './counts.ts';
export { type Layer, splitSettings } from './layers.ts';
export { refuseUnknownSettings, resembles } from './misspellings.ts';
export { readSettings, type Schema, type Setting, type Settings, setting } from './schema.ts';
export { hideCredentials, type NamedSecret, readSecret } from './secrets.ts';
export { UsageError } from './usage-error.ts';
export { byteSize, formatBytes, integer, list, oneOf, parsed, text, url, type Value, yesOrNo } from './values.ts';
