export { collect } from './collect.ts';
export { temporaryFolder } from './temporary-folder.ts';
export { hasTool } from './tools.ts';
