# A vendor of e-books, whose records need cleaning before the catalogue shows them.
title: Harbour E-books
files:
  - { name: "*_del.mrk", deletes: true }
  - { name: "*.xlsx", ignore: true }
rules:
  - skip: not in English
    unless: { 008/35-37: eng }
  - drop: "650"
    where: { $2: bisacsh }
  - drop: 9XX
  - prefix: 856$u
    with: "https://proxy.example.edu/login?url="
    where: { ind2: "0" }
  - set: 856$z
    to: Online access
  - add: "949 __ $l online $t e-book"
checks:
  - require: [245$a, 856$u]
