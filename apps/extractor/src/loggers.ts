import { type Layer, readSettings } from '@accession/config';
import { createLogger, type Logger, logSettings } from '@accession/logger';

/** Our loggers count as lying under these, which are RMap's, nearest first. */
const ABOVE_ALL = ['info.rmapproject.loader', 'info.rmapproject', 'info', 'root'];

/** A logger at the level of the nearest `LOG.<logger>` at or above its name, or else of `LOG_LEVEL`. */
export function loggerNamed(name: string, layers: readonly Layer[]): Logger {
  const parts = name.split('.');
  const lineage = [...parts.map((_, cut) => parts.slice(0, parts.length - cut).join('.')), ...ABOVE_ALL];
  const given = layers.flatMap((layer) => Object.keys(layer).filter((key) => layer[key]));
  const spellings = (logger: string): string[] =>
    given.filter((key) => normalised(key) === normalised(`LOG.${logger}`));
  const nearest = lineage.map(spellings).find((keys) => keys.length > 0);
  // Within a layer, the name with dots wins, as for every setting.
  const { LOG_LEVEL: level } = readSettings(
    { LOG_LEVEL: { ...logSettings.LOG_LEVEL, aliases: nearest?.toSorted() ?? [] } },
    nearest ? layers.map((layer) => ({ ...layer, LOG_LEVEL: undefined })) : layers,
  );
  return createLogger(name, { level });
}

function normalised(name: string): string {
  return name.toUpperCase().replaceAll('.', '_');
}
