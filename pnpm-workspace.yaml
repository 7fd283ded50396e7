packages:
  - apps/*
  - packages/*
  - bench

# A fresh clone needs no install step: `pnpm run` does it.
verifyDepsBeforeRun: install

ignoredBuiltDependencies:
  - esbuild
