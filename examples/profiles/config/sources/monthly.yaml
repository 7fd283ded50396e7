# A monthly feed: a file of records, and a spreadsheet of numbers to delete that have lost their leading zeros.
title: Coastal Survey Publications
expect: 35d
files:
  - { name: "*deleted*.csv", deletes: { column: 1, pad: 9 } }
rules:
  - copy: "001"
    to: 035$a
    as: "(CSP){}"
