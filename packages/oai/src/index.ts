export { type Answer, OaiProvider } from './provider.ts';
export { oaiSettings } from './settings.ts';
