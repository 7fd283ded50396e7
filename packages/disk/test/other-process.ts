// What the tests need a second process to do.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { openScratchFile, openStore, thisProcess, writeWhole } from '../src/index.ts';

const [task, folder] = process.argv.slice(2);
const open = (name) =>
  openStore(join(folder, name), { name: 'the tally', version: 1, schema: 'CREATE TABLE marks (mark)' });

async function stop() {
  console.log(thisProcess);
  await setTimeout(120_000);
}

if (task === 'mark new stores') {
  console.log('ready');
  while (!existsSync(join(folder, 'go'))) await setTimeout(1);
  for (let number = 0; number < 20; number++) {
    const store = await open(`${number}.sqlite`);
    store.transaction(() => store.run('INSERT INTO marks SELECT count(*) FROM marks'));
    store.close();
  }
} else if (task === 'die in a transaction') {
  const store = await open('tally.sqlite');
  store.run("INSERT INTO marks VALUES ('committed')");
  store.transaction(() => {
    // More than SQLite keeps in memory, so that some of it reaches the file.
    store.run('INSERT INTO marks VALUES (zeroblob(8000000))');
    process.kill(process.pid, 'SIGKILL');
  });
} else if (task === 'stop in a write') {
  async function* half() {
    yield 'half of the new';
    await stop();
  }
  await writeWhole(join(folder, 'dump.ttl'), half());
} else {
  await (await openScratchFile(folder)).write('spilled');
  await stop();
}
