export { jsonSchemaOf } from './json-schema.ts';
export { indented, sectionOf } from './section.ts';
export { about, duration, listOf, oneOrMore, secretKeys, someText, trueOrFalse, wholeNumber } from './values.ts';
export { parseYamlFile, type YamlFile } from './yaml-file.ts';
