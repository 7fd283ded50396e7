const ESCAPES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  '\r': '&#13;',
};

type Attributes = Readonly<Record<string, string | undefined>>;

/** An element around other elements. */
export function element(name: string, content: string, attributes: Attributes = {}): string {
  const given = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? '' : ` ${key}="${escaped(value)}"`,
  );
  return `<${name}${given.join('')}>${content}</${name}>`;
}

export function textElement(name: string, text: string, attributes?: Attributes): string {
  return element(name, escaped(text), attributes);
}

export function schemaAttributes(namespace: string, schema: string): Attributes {
  return { 'xmlns:xsi': 'http://www.w3.org/2001/XMLSchema-instance', 'xsi:schemaLocation': `${namespace} ${schema}` };
}

// One character that XML forbids would spoil a whole page.
function escaped(text: string): string {
  return text.replace(/[&<>"\r\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g, (found) => ESCAPES[found] ?? '\ufffd');
}
