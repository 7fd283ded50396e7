import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The installation with this profile for its default source, and a way to pack its files into an archive. */
export function withProfile(accession, profile) {
  mkdirSync(join(accession.data, 'config', 'sources'), { recursive: true });
  writeFileSync(join(accession.data, 'config', 'sources', 'default.yaml'), profile);
  const pack = (name, ...files) => {
    execFileSync('bsdtar', ['-a', '-cf', name, ...files], { cwd: accession.cwd });
    return name;
  };
  return { ...accession, pack };
}
