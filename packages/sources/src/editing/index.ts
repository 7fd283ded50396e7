/* Changing a profile's rules and checks from outside its file. It loads the parser, so import it when it is needed. */
export { type Draft, DraftRefused, editorOf, PARTS, type Part } from './draft.ts';
export { type OpenedProfile, openProfile, ProfileChanged, saveDraft } from './save.ts';
