import type { JobStore, Receipt } from '@accession/jobs';
import {
  type DestinationReport,
  destinationReports,
  FORWARDER_LEASE,
  type LastSend,
  lastSend,
  type ReportedDestination,
  type SendAnswer,
  type SendRequest,
  sendAnswer,
  sendingLease,
  sendRequest,
} from '@accession/outgoing';
import { Refusal } from '../refusal.ts';

export interface DestinationState extends ReportedDestination, Partial<LastSend> {
  /** How many records the destination holds, has rejected, or has not answered for. */
  readonly held: number;
  readonly rejected: number;
  readonly unknown: number;
  readonly isSending: boolean;
}

export interface DestinationList {
  /** While no forwarder runs, the reports may be old, and nobody answers a request. */
  readonly hasForwarder: boolean;
  readonly destinations: readonly (DestinationState | Extract<DestinationReport, { fault: string }>)[];
}

/** The preview or send that was last asked for on a destination's page. */
export interface LastRequest {
  readonly request: SendRequest;
  readonly answer: SendAnswer | undefined;
  readonly isOver: boolean;
}

export interface DestinationView extends DestinationState {
  readonly hasForwarder: boolean;
  readonly lastRequest: LastRequest | undefined;
  readonly head: number;
  readonly rejections: readonly Receipt[];
  /** This page of rejections begins after the id `after`, and the next page after the id `next`. */
  readonly after: string;
  readonly next: string | undefined;
}

const PAGE = 50;

export async function listDestinations(jobs: JobStore): Promise<DestinationList> {
  const reports = (await destinationReports(jobs).get()) ?? [];
  return {
    hasForwarder: await jobs.leases.isHeld(FORWARDER_LEASE),
    destinations: await Promise.all(reports.map((report) => ('key' in report ? stateOf(jobs, report) : report))),
  };
}

export async function findDestination(jobs: JobStore, name = ''): Promise<ReportedDestination> {
  const report = (await destinationReports(jobs).get())?.find((one) => one.name === name);
  if (!report) throw new Refusal(404, `there is no destination "${name}"`);
  if ('fault' in report) throw new Refusal(409, `nothing is sent to ${name} until this is mended: ${report.fault}`);
  return report;
}

export async function viewOfDestination(
  jobs: JobStore,
  destination: ReportedDestination,
  after = '',
): Promise<DestinationView> {
  const rejections = await jobs.receipts.rejected(destination.key, after, PAGE + 1);
  return {
    lastRequest: await lastRequestTo(jobs, destination),
    ...(await stateOf(jobs, destination)),
    hasForwarder: await jobs.leases.isHeld(FORWARDER_LEASE),
    head: await jobs.feed.head(),
    rejections: rejections.slice(0, PAGE),
    after,
    next: rejections.length > PAGE ? rejections[PAGE - 1]?.id : undefined,
  };
}

export async function lastRequestTo(jobs: JobStore, { key }: ReportedDestination): Promise<LastRequest | undefined> {
  const [request, last] = [await sendRequest(jobs, key).get(), await sendAnswer(jobs, key).get()];
  const answer = last?.id === request?.id ? last : undefined;
  return request && { request, answer, isOver: (answer?.result ?? answer?.failure) !== undefined };
}

async function stateOf(jobs: JobStore, report: ReportedDestination): Promise<DestinationState> {
  const { key } = report;
  return {
    ...report,
    ...(await lastSend(jobs, key).get()),
    held: await jobs.receipts.count(key, 'held'),
    rejected: await jobs.receipts.count(key, 'rejected'),
    unknown: await jobs.receipts.count(key, 'unknown'),
    isSending: await jobs.leases.isHeld(sendingLease(key)),
  };
}
