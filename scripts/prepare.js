// Builds the command for `npm pack` and `npm install <git URL>`, where npm knows nothing of the workspace.
import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

// pnpm calls this script too, from the very install below.
if (!process.env.npm_config_user_agent?.startsWith('pnpm')) {
  const { packageManager } = JSON.parse(readFileSync('package.json', 'utf8'));
  // npm hands its flags down, and both npx and pnpm would heed a `--global`.
  const env = { ...process.env, npm_config_global: undefined, npm_config_location: undefined };
  const pnpm = (args) => execSync(`npx -y ${packageManager} ${args}`, { env, stdio: ['ignore', 2, 2] });
  pnpm('install --frozen-lockfile --config.confirm-modules-purge=false');
  pnpm('--filter=@accession/cli run build');
}
