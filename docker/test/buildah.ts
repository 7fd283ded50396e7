import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { has, hasTool } from '@accession/testing';

/** scripts/install-servers makes it. */
const BASE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'accession', `base-${process.version}.tar`);
const AS_ROOT = process.getuid?.() === 0 ? [] : ['sudo', '-n'];
const CERTIFICATES = '/etc/ssl/certs/ca-certificates.crt';

export function asRoot(...command) {
  const [program, ...args] = [...AS_ROOT, ...command];
  return promisify(execFile)(program, args, { maxBuffer: 2 ** 24 });
}

export async function canBuildImages() {
  if (!hasTool('buildah') || !has('a stand-in base image', existsSync(BASE))) return false;
  const isRoot = await asRoot('true').then(
    () => true,
    () => false,
  );
  return has('root or sudo', isRoot);
}

/** Builds with a store of images of its own in `folder`, and pulls nothing. */
export async function openBuilder(folder, context) {
  const store = ['--root', join(folder, 'root'), '--runroot', join(folder, 'run')];
  const buildah = (...args) => asRoot('buildah', ...store, ...args);
  const output = async (...args) => (await buildah(...args)).stdout.trim();

  const base = await output('from', 'scratch');
  await buildah('add', '-q', base, BASE, '/');
  const env = ['PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin', `NODE_EXTRA_CA_CERTS=${CERTIFICATES}`];
  await buildah('config', ...env.flatMap((line) => ['--env', line]), base);
  await buildah('commit', '-q', '--rm', '--format=docker', base, 'localhost/base');
  const registry = (await promisify(execFile)('npm', ['config', 'get', 'registry'])).stdout.trim();

  return {
    async build(target) {
      const how = ['--isolation=chroot', '--pull-never', '--layers', '--format=docker', '-f', 'docker/Dockerfile'];
      const args = ['--build-arg', 'BASE=localhost/base', '--build-arg', `npm_config_registry=${registry}`];
      await buildah('build', ...how, ...args, '--target', target, '-t', `localhost/${target}`, context);
      const { config } = JSON.parse(await output('inspect', '--type=image', `localhost/${target}`)).Docker;
      const container = await output('from', '--pull-never', `localhost/${target}`);

      /** `buildah run` knows of no entry point. Under chroot, the process id that the shell prints is the machine's. */
      const run = (command, { env = {}, volumes = {}, user, dropsCapabilities } = {}) => {
        const flags = [
          ...Object.entries(env).map(([name, value]) => `--env=${name}=${value}`),
          ...Object.entries(volumes).map(([inside, outside]) => `--volume=${outside}:${inside}`),
          ...(dropsCapabilities ? ['--cap-drop=ALL'] : []),
          ...(user ? [`--user=${user}`] : []),
        ];
        const shell = ['bash', '-c', 'echo $$; exec "$@"', 'bash'];
        const running = buildah('run', '--isolation=chroot', ...flags, container, '--', ...shell, ...command);
        const pid = new Promise((told) => running.child.stdout.once('data', (text) => told(Number.parseInt(text, 10))));
        const ended = running
          .catch((error) => error)
          .then(({ code = 0, stdout, stderr }) => ({ status: code, stdout: stdout.replace(/^.*\n/, ''), stderr }));
        return Object.assign(ended, { pid, running: () => running.child.exitCode === null });
      };
      return { config, run };
    },
    async remove() {
      await buildah('rm', '--all');
      // The overlay driver may leave its folder mounted on itself.
      await asRoot('umount', join(folder, 'root', 'overlay')).catch(() => {});
      await asRoot('rm', '-rf', '--one-file-system', folder);
    },
  };
}
