/** Turns one JSON log line into one that a person can read. */
export function readable(line: string): string {
  const { level, time, name, msg, err, ...details } = JSON.parse(line);
  const words = [
    new Date(time).toTimeString().slice(0, 8),
    String(level).padEnd(5),
    `${name}:`,
    err?.message && err.message !== msg ? `${msg}: ${err.message}` : msg,
    ...Object.entries(details).map(([key, value]) => `${key}=${JSON.stringify(value)}`),
  ];
  // Messages quote file names and records, whose control characters a terminal would obey.
  return `${words.join(' ').replace(/\p{Cc}/gu, ' ')}\n`;
}
