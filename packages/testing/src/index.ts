export { findOnPath } from './programs.ts';
export { sharedServer } from './run/shared-server.ts';
export * from './standalone.ts';
export { has, hasServer, hasTool } from './tools.ts';
export { runApp, runScript, temporaryFolder } from './until-test-ends.ts';
