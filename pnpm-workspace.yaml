packages:
  - apps/*
  - packages/*
  - bench
  - chaos
  - docker

# A fresh clone needs no install step: `pnpm run` does it.
verifyDepsBeforeRun: install

ignoredBuiltDependencies:
  - cpu-features
  - esbuild
  - ssh2
  - "@photostructure/sqlite"

# It needs this, and does not say so.
packageExtensions:
  "@natlibfi/marc-record@9":
    dependencies:
      "@babel/runtime": ^7

# jsonld skips the context of a @nest term, and has no way to limit the IRIs that it makes.
patchedDependencies:
  jsonld@9.0.0: patches/jsonld@9.0.0.patch
