# A package of journals and books. Each KBART list is all that the package holds.
title: Estuary Press Collection
complete: true
rules:
  - prefix: 856$u
    with: "https://proxy.example.edu/login?url="
  - add: "710 2_ $a Estuary Press Collection"
checks:
  - require: 856$u
