import { createHash } from 'node:crypto';
import { existsSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';

// Containers can share a host name and still not see each other's processes, hence the namespace.
const NAMESPACE = '/proc/self/ns/pid';
const machine = createHash('sha256')
  .update(`${hostname()} ${existsSync(NAMESPACE) ? readlinkSync(NAMESPACE) : ''}`)
  .digest('hex')
  .slice(0, 12);

/** Names this process among all that share a store. */
export const thisProcess = `${machine}-${process.pid}`;

/** Whether a name that begins with some process's `thisProcess` belongs to one that has certainly ended. */
export function isDeadProcess(name: string): boolean {
  const [itsMachine, pid] = name.split('-');
  if (itsMachine !== machine) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
