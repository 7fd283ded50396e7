// Holds the triples, so that a long query leaves the main thread free. It is JavaScript because Node 20 must be
// able to start it from the source folder too. Each message gets one reply.
import { parentPort } from 'node:worker_threads';
import oxigraph from 'oxigraph';

const store = new oxigraph.Store();

const operations = {
  load: (quads) => store.load(quads, { format: 'application/n-quads', lenient: true, no_transaction: true }),
  update: (text) => store.update(text),
  size: () => store.size,
  query: (text, isUnion) => store.query(text, { results_format: 'json', use_default_graph_as_union: isUnion }),
};

parentPort.on('message', ([name, ...values]) => {
  try {
    parentPort.postMessage({ value: operations[name](...values) });
  } catch (error) {
    // After a trap, which is how WebAssembly runs out of memory, the store cannot be trusted.
    if (error instanceof WebAssembly.RuntimeError) throw error;
    parentPort.postMessage({ refusal: error.message });
  }
});
