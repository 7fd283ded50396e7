import { resolve } from 'node:path';
import { makeEmbedded } from './embedded.ts';
import { makeMelinda } from './melinda.ts';
import { makeServers } from './servers.ts';

const MAKERS = { embedded: makeEmbedded, servers: makeServers, melinda: makeMelinda };

const [checkout, ...stores] = process.argv.slice(2);
if (!checkout || stores.some((store) => !(store in MAKERS))) {
  console.error('usage: main.ts CHECKOUT [embedded] [servers] [melinda]');
  process.exit(2);
}
for (const store of stores.length > 0 ? stores : Object.keys(MAKERS)) {
  await MAKERS[store](resolve(checkout));
  console.log(`made ${store}`);
}
