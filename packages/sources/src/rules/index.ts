/* The language of rules, which profiles and destinations share. */
export { CHECKS } from './checks.ts';
export { Editor, type RuleFile } from './editor.ts';
export { RULES } from './rules.ts';
export { hasTag, SELECTOR, type Selector, valuesIn } from './selector.ts';
