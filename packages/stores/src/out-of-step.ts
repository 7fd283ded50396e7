/*
 * Tells whether a catalogue belongs to the job store, and has all of its changes. Each chunk that changes a source
 * leaves the same mark in the ledger and in the catalogue. So a catalogue that is missing, older or someone else's has
 * other marks. Two copies with the same marks are told apart by the identity that `rebuild` gives to the copy that it
 * fills.
 */
import type { Catalogue, CatalogueMarks } from '@accession/catalogue';
import { type JobStore, jobOfChunk, type Mark, type SourceMarks } from '@accession/jobs';

export interface Stores {
  readonly jobs: JobStore;
  readonly catalogue: Catalogue;
}

/** What the job store knows of its catalogue. */
interface KnownCatalogue {
  readonly identity: string | null;
  readonly location: string;
}

/** In a source that is `behind`, the catalogue lacks changes. In one that is `ahead`, the ledger lacks changes. */
export interface Gaps {
  readonly behind: readonly string[];
  readonly ahead: readonly string[];
}

const FACT = 'catalogue';

export function knownCatalogue(jobs: JobStore): Promise<KnownCatalogue | undefined> {
  return jobs.facts.get(FACT);
}

export function rememberCatalogue({ jobs, catalogue }: Stores, identity: string | null): Promise<void> {
  return jobs.facts.set(FACT, { identity, location: catalogue.location } satisfies KnownCatalogue);
}

/** Importers may be at work meanwhile, so the ledger is read both before the catalogue and after it. */
export async function gapsBetween({ jobs, catalogue }: Stores, only?: string): Promise<Gaps & CatalogueMarks> {
  const before = await jobs.ledger.marks(only);
  const catalogueMarks = await catalogue.readMarks();
  const gaps = { behind: [] as string[], ahead: [] as string[] };
  for (const source of only === undefined ? new Set([...before.keys(), ...catalogueMarks.marks.keys()]) : [only]) {
    const [held, known] = [catalogueMarks.marks.get(source), before.get(source)];
    if (held?.chunk === known?.committed?.chunk && held?.whole !== false) continue;
    if (held && (await isUnknownMark(jobs, held, (await jobs.ledger.marks(source)).get(source))))
      gaps.ahead.push(source);
    else if ((held?.step ?? 0) - Number(held?.whole === false) < (known?.committed?.step ?? 0))
      gaps.behind.push(source);
  }
  return { ...gaps, ...catalogueMarks };
}

async function isUnknownMark(jobs: JobStore, { step, chunk }: Mark, marks: SourceMarks | undefined): Promise<boolean> {
  const sameStep = [marks?.committed, marks?.planned].find((mark) => mark?.step === step);
  if (sameStep) return sameStep.chunk !== chunk;
  return step > (marks?.committed?.step ?? 0) || !(await jobs.get(jobOfChunk(chunk)));
}

/**
 * Why nothing may be loaded into this catalogue or published from it, if there is a reason. With `only`, just that
 * source's marks are compared.
 */
export async function whyOutOfStep(stores: Stores, only?: string): Promise<string | undefined> {
  const known = await knownCatalogue(stores.jobs);
  const { behind, ahead, identity, marks } = await gapsBetween(stores, only);
  if (ahead.length > 0) return aheadMessage(stores, ahead);
  if (behind.length === 0 && identity === (known?.identity ?? null)) return undefined;

  const { location } = stores.catalogue;
  const isSameOne = identity === (known?.identity ?? null) && marks.size > 0;
  const fault = isSameOne
    ? `is older than the ledger, and lacks changes to ${nameSources(behind)}`
    : marks.size === 0 && (await stores.catalogue.count()) === 0
      ? 'is missing or empty, though jobs have loaded records'
      : 'is not the one that these jobs were last loaded into';
  const elsewhere =
    known && known.location !== location
      ? `Their catalogue was ${known.location}: check MU_SPARQL_ENDPOINT and CATALOGUE_GRAPH. Or run`
      : 'Run';
  return `the catalogue ${location} ${fault}. ${elsewhere} "accession rebuild" to fill this catalogue from the ledger`;
}

export function aheadMessage({ jobs, catalogue }: Stores, sources: readonly string[]): string {
  return (
    `the catalogue ${catalogue.location} has changes to ${nameSources(sources)} that the job store (${jobs.location}) knows nothing of. ` +
    'The job store is missing, or older, or another one: check MONGO_URI, or restore it from the same backup as the catalogue. ' +
    'If it is lost, "accession rebuild --keep-catalogue" goes on from what the catalogue holds'
  );
}

function nameSources([first, ...others]: readonly string[]): string {
  return `the source "${first}"${others.length > 0 ? ` and ${others.length} more` : ''}`;
}
