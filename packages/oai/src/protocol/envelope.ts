import { element, schemaAttributes, textElement } from '../xml.ts';
import type { OaiRequest, ProtocolError } from './request.ts';
import { datestampOf } from './request.ts';

const NAMESPACE = 'http://www.openarchives.org/OAI/2.0/';
const ATTRIBUTES = { xmlns: NAMESPACE, ...schemaAttributes(NAMESPACE, `${NAMESPACE}OAI-PMH.xsd`) };
const PLAIN_URI = /^[a-z][a-z\d+.-]*:(?!\/\/)[\w.!~*'();/?:@&=+$,-]+$/i;

/** A whole answer. `request` is left out where it could not be understood. */
export function envelope(
  { baseUrl, responseDate }: { readonly baseUrl: string; readonly responseDate: number },
  request: OaiRequest | undefined,
  result: string | ProtocolError,
): string {
  // The schema lets only a URI be repeated as the identifier.
  const identifier = PLAIN_URI.test(request?.identifier ?? '') ? request?.identifier : undefined;
  const lines = [
    textElement('responseDate', datestampOf(responseDate)),
    textElement('request', baseUrl, { ...request, identifier }),
    typeof result === 'string' ? result : textElement('error', result.reason, { code: result.code }),
  ];
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('OAI-PMH', `\n${lines.join('\n')}\n`, ATTRIBUTES)}\n`;
}
