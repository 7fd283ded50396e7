packages:
  - apps/*
  - packages/*
  - bench
  - chaos
  - docker

# A fresh clone needs no install step: `pnpm run` does it.
verifyDepsBeforeRun: install

ignoredBuiltDependencies:
  - esbuild
  - "@photostructure/sqlite"

# It needs this, and does not say so.
packageExtensions:
  "@natlibfi/marc-record@9":
    dependencies:
      "@babel/runtime": ^7
