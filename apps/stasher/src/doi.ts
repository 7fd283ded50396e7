const SPELLING =
  /^(?:((?:https?:\/\/)?(?:dx\.|www\.)?doi\.org\/|info:doi\/|urn:doi:)|doi:\s*)?(10\.\d[\d.]*(\/|%2f).+)$/is;

/** The bare DOI that an id spells, with ASCII letters in lower case. DOIs tell other letters' cases apart. */
export function doiOf(id: unknown): string | undefined {
  const [, uri, doi, slash] = (typeof id === 'string' && SPELLING.exec(id.trim())) || [];
  if (doi === undefined) return undefined;
  // Outside a URI a percent sign is the DOI's own, unless even the slash is encoded.
  const bare = uri || slash !== '/' ? percentDecoded(doi) : doi;
  return bare.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/** A spelling that resolves, and that `doiOf` reads back. */
export function doiLink(doi: string): string {
  return `https://doi.org/${doi.replace(/[%#?"<>\s]/g, encodeURIComponent)}`;
}

function percentDecoded(doi: string): string {
  try {
    return decodeURIComponent(doi);
  } catch {
    // A stray percent sign shows that the DOI was put behind the host as it is.
    return doi.replace(/^([\d.]+)%2f/i, '$1/');
  }
}
