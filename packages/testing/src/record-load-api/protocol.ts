export interface LoadRequest {
  readonly method: string;
  readonly path: string;
  readonly rawQuery: string;
  readonly query: Readonly<Record<string, string>>;
  readonly body: string;
}

/** One record of a load's body, or one line of a fix's. */
export interface SentRecord {
  readonly systemNumber: string;
  /** Its lines, less the system number. */
  readonly text: string;
}

const NAMING = ['correlationId', 'pActiveLibrary', 'processId', 'loaderProcessId'];
const STARTING = ['correlationId', 'useLoaderProcessId', 'pActiveLibrary', 'pFixType', 'pCatalogerIn'];
const FILES = ['pLogFile', 'pRejectFile'];

const PARAMETERS: Readonly<Record<string, readonly string[]>> = {
  'POST /': [...STARTING, 'pOldNew', 'pZ07PriorityYear', ...FILES],
  'POST /fix': STARTING,
  'GET /': [...NAMING, ...FILES],
  'GET /fix': NAMING,
  'DELETE /': NAMING,
  'DELETE /fix': NAMING,
};

/** Throws at anything that the real server would refuse, or would take and do harm with. */
export function checkRequest({ method, path, query, body }: LoadRequest, contentType: string | undefined): void {
  const expected = PARAMETERS[`${method} ${path}`];
  if (!expected) throw new Error(`there is no ${method} ${path}`);
  if (contentType !== 'text/plain') throw new Error(`Content-Type is ${contentType}`);
  if (Buffer.byteLength(body) > 5_000_000) throw new Error('the body is over 5 MB');
  const names = Object.keys(query).sort().join();
  if (names !== expected.toSorted().join()) throw new Error(`${method} ${path} has the parameters ${names}`);
  for (const [name, value] of Object.entries(query)) {
    if (!/^[\w./-]+$/.test(value)) throw new Error(`${name} would reach a shell as ${value}`);
  }
  if (query.pCatalogerIn !== query.pCatalogerIn?.toUpperCase()) throw new Error('pCatalogerIn is not in upper case');
}

export function recordsOf({ path, query, body }: LoadRequest): SentRecord[] {
  if (path === '/fix') {
    return body.split('\n').map((line) => {
      const systemNumber = line.slice(0, 9);
      if (!/^\d{9}$/.test(systemNumber) || line.slice(9) !== query.pActiveLibrary)
        throw new Error(`a fix has the line ${line}`);
      return { systemNumber, text: '' };
    });
  }
  return body.split('000000000 000   L 0\n').map((record) => {
    const systemNumber = record.slice(0, 9);
    const lines = record.split('\n');
    if (lines.pop() !== '' || !/^\d{9} FMT/.test(record)) throw new Error(`record ${systemNumber} is not whole`);
    for (const line of lines) {
      const fits = line.startsWith(systemNumber) && /^\d{9} \w{3}.. L /.test(line) && Buffer.byteLength(line) <= 2018;
      if (!fits) throw new Error(`record ${systemNumber} has the line ${line.slice(0, 80)}`);
    }
    return { systemNumber, text: lines.map((line) => line.slice(10)).join('\n') };
  });
}
