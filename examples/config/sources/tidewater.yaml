title: Tidewater Books
files:
  - { name: "*-deleted.csv", deletes: { column: 1, pad: 9 } }
rules:
  - skip: not in English
    unless: { 008/35-37: eng }
  - drop: 9XX
  - prefix: 856$u
    with: "https://proxy.example.edu/login?url="
