import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { onTestFinished, TestRunner } from 'vitest';
import { type AppOptions, type RunningApp, spawnApp, spawnNode } from './spawn-app.ts';

/** Runs the built app of that folder under apps/, in a clean environment. It is killed when the running test ends. */
export function runApp(app: string, args: readonly string[] = [], options: AppOptions = {}): RunningApp {
  return untilTestEnds(spawnApp(app, args, options));
}

/** Runs a TypeScript file as `runApp` runs an app, for a package's test that needs a second process. */
export function runScript(path: string, args: readonly string[] = [], options: AppOptions = {}): RunningApp {
  const tsx = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href;
  return untilTestEnds(spawnNode(['--import', tsx, path, ...args], options));
}

function untilTestEnds(app: RunningApp): RunningApp {
  // In `beforeAll` there is no running test, and the app ends with the test file's process.
  if (TestRunner.getCurrentTest()) onTestFinished(async () => void (await app.kill()));
  return app;
}

/** An empty folder that is removed when the running test ends. */
export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'accession-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
