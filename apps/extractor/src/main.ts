import { mkdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import { readSettings, refuseUnknownSettings, UsageError } from '@accession/config';
import { dataFolder } from '@accession/disk';
import { openNotices } from '@accession/notices';
import { openActiveMq, openQueue, type Sender } from '@accession/queue';
import {
  EXIT,
  type ExitStatus,
  Monitor,
  type Opening,
  openMonitorPort,
  PATIENCE_MS,
  type Program,
  unlessStopped,
  withAdapters,
} from '@accession/service';
import { openJobStore, requireJobStore } from '@accession/stores';
import { type Call, parseCall, refuseRecordsFlags, requestOf } from './command-line.ts';
import { statOfGiven } from './deliveries/find.ts';
import { type Intake, measureDeliveries, takeAll } from './deliveries/intake.ts';
import type { Handler, Result } from './deliveries/take.ts';
import { watch } from './deliveries/watch.ts';
import { loggerNamed } from './loggers.ts';
import { rawMode } from './raw/raw-mode.ts';
import { DEFAULT_BROKER_URL, rawSettings } from './raw/settings.ts';
import { noteWhatIsLeft, recordsMode } from './records-mode.ts';
import { orderKeyOf } from './request.ts';
import { type ExtractorSettings, extractorSettings } from './settings.ts';
import { watchFetched } from './take-fetched.ts';
import { watchDeadReaders } from './take-over.ts';
import { watchProfiles } from './watch-profiles.ts';
import { watchUploads } from './watch-uploads.ts';

export const main: Program = async ({ args, layers, unknown, signal }) => {
  const call = parseCall(args);
  const flags = { ACCESSION_DATA: call.data, EXTRACTOR_MODE: call.records && 'records' };
  const settings = readSettings(extractorSettings, [flags, ...layers]);
  const request = settings.EXTRACTOR_MODE === 'records' ? requestOf(call, settings.TARGET) : undefined;
  if (request) refuseUnknownSettings(unknown);
  else refuseRecordsFlags(call);
  const paths = await pathsOf(call, settings);

  const log = loggerNamed('extractor.deliveries', layers);
  // RMap's users pass Java's own properties in the same way.
  for (const sentence of unknown ?? []) log.warn(sentence);
  const patienceMs = call.watch ? PATIENCE_MS.service : PATIENCE_MS.command;
  const monitor = new Monitor();
  const opening = { log: loggerNamed('extractor.servers', layers), signal, monitor, patienceMs };
  const count = measureDeliveries(monitor);
  let status: ExitStatus = EXIT.ok;
  const onResult = (result: Result): void => {
    count(result);
    if (result.kind !== 'done') status = EXIT.failed;
    else if (result.someRejected && status === EXIT.ok) status = EXIT.someRejected;
    if (result.kind === 'done') process.stdout.write(`${result.path.replace(/\p{Cc}/gu, ' ')}: ${result.summary}\n`);
  };

  const work = withAdapters(async (keep) => {
    await keep(openMonitorPort(monitor, settings));
    let handle: Handler;
    let sourceOf: Intake['sourceOf'];
    let onLeft: Intake['onLeft'];
    let otherWatchers: Promise<void>[] = [];
    if (request) {
      const jobs = await keep(openJobStore(settings, opening));
      await requireJobStore(jobs, settings.ACCESSION_DATA);
      const queue = await keep(openQueue(settings, opening));
      const notices = await keep(openNotices({ jobs, log }, settings));
      handle = recordsMode({ jobs, queue, log }, settings, { request, again: call.again, signal });
      const { inbox } = dataFolder(settings.ACCESSION_DATA);
      sourceOf = (path) => orderKeyOf(path, inbox, request);
      onLeft = noteWhatIsLeft(jobs, inbox);
      if (call.watch && paths.some((path) => resolve(path) === inbox)) {
        const adapters = { jobs, queue, log };
        otherWatchers = [
          watchUploads(adapters, settings, { request, signal }),
          watchFetched(adapters, settings, { request, signal }),
          watchProfiles({ ...adapters, notices }, settings, { request, signal }),
          watchDeadReaders(adapters, settings, signal),
        ];
      }
    } else {
      const sender = await keep(openBroker(settings, opening));
      handle = rawMode({ sender, log }, readSettings(rawSettings, [flags, ...layers]), signal);
    }
    const { FILTER: filter, ACCESSION_DATA: data, LEASE_SECONDS: leaseSeconds } = settings;
    const intake = { paths, filter, data, handle, sourceOf, leaseSeconds, log, signal, onLeft, onResult };
    await Promise.all([call.watch ? watch(intake, settings.WATCH_SETTLE_SECONDS) : takeAll(intake), ...otherWatchers]);
  });
  return call.watch ? work.then(() => EXIT.ok, unlessStopped(signal)) : work.then(() => status);
};

/** The paths are checked here, so that a wrong one is reported at once and not after a wait for a server. */
async function pathsOf(call: Call, settings: ExtractorSettings): Promise<readonly string[]> {
  const given = call.paths.length > 0 || settings.DIR === undefined ? call.paths : [settings.DIR];
  for (const path of given) {
    const stats = await statOfGiven(path);
    if (call.watch && stats.isFile()) throw new UsageError(`${path} is a file: --watch takes folders`);
  }
  if (given.length > 0) return given;
  if (settings.EXTRACTOR_MODE === 'raw') throw new UsageError('name the deliveries or their folder, or set dir');
  const { inbox } = dataFolder(settings.ACCESSION_DATA);
  await mkdir(inbox, { recursive: true });
  return [inbox];
}

function openBroker(settings: ExtractorSettings, opening: Opening): Promise<Sender> {
  if (settings.AMQP_URL !== undefined && settings.JMS_BROKERURL === undefined) return openQueue(settings, opening);
  const { JMS_USERNAME: username, JMS_PASSWORD: password, JMS_MAXCONNECTIONS: maxConnections } = settings;
  const url = settings.JMS_BROKERURL ?? DEFAULT_BROKER_URL;
  return openActiveMq({ url, username, password, maxConnections }, opening);
}
