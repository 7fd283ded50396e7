// Stands between the code and Node's file system, in a test file that mocks `node:fs` and `node:fs/promises` with it.

const CHANGES = ['writeFile', 'copyFile', 'link', 'symlink', 'rename', 'renameSync', 'rm', 'mkdir'];

export const disk = {
  /** Called before each change and each flush. If it throws, the step is not made. */
  beforeStep: (_call: string) => {},
  afterFlush: (_path: string) => {},
};

export function watched(fs) {
  const calls = { ...fs };
  for (const name of CHANGES.filter((name) => name in fs)) {
    const call = (...args) => {
      disk.beforeStep(name);
      return fs[name](...args);
    };
    calls[name] = name.endsWith('Sync') ? call : async (...args) => call(...args);
  }
  calls.open = async (path, flags) => {
    const handle = await fs.open(path, flags);
    handle.sync = async () => {
      disk.beforeStep('sync');
      disk.afterFlush(path);
    };
    return handle;
  };
  return calls;
}
