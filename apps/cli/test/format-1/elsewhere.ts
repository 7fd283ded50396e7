/** A setting for a process whose clock stands at `moment` now and runs on, and whose machine has that name. */
export function elsewhere(moment: string, machine: string) {
  const preload = `import os from 'node:os'; import { syncBuiltinESMExports } from 'node:module';
    const { now } = Date;
    Date.now = () => now() + ${Date.parse(moment) - Date.now()};
    globalThis.Date = new Proxy(Date, {
      construct: (Real, args, target) => Reflect.construct(Real, args.length > 0 ? args : [Real.now()], target),
    });
    os.hostname = () => ${JSON.stringify(machine)};
    syncBuiltinESMExports();`;
  return { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(preload)}` };
}

/** Some days after the last job of every kept store. */
export const UPGRADE_TIME = '2025-03-12T09:00:00Z';
