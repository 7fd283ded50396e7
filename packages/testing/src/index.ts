export { findOnPath } from './programs.ts';
export { sharedServer } from './run/shared-server.ts';
export { runApp, runScript } from './run-app.ts';
export * from './standalone.ts';
export { temporaryFolder } from './temporary-folder.ts';
export { has, hasServer, hasTool } from './tools.ts';
