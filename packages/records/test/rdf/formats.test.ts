import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RDF, read } from './reading.ts';

test.each([
  ['prose', 'Note: this delivery holds a thousand records.\nBase prices are in the invoice.\n'],
  ['a manual that quotes Turtle', '# Data\nLike so:\n```\n@prefix ex: <urn:> .\nex:a ex:b ex:c .\n```\n'],
  ['CSV', 'id,title\nhttps://example.org/1,Kalevala\nhttps://example.org/2,Beowulf\n'],
  ['a list of identifiers', 'isbn:9780140449198\nisbn:9780199538867\n'],
  ['a log', '[12:00] a file was sent.\n[12:01] done.\n'],
  ['settings', '[export]\nformat: turtle\nbase: https://example.org/\n'],
  ['HTML', '<html><head><title>a</title></head></html>'],
  ['HTML with a DOCTYPE', '<!DOCTYPE html>\n<p>a</p>'],
  ['XML with attributes in single quotes', "<a:list xmlns:a='urn:a'><a:item n='1' /><a:item n='2' />"],
  ['HTML with full stops', '<p><b><i>One</i></b>.\n<p><b><i>Two</i></b>.\n'],
  ['XML with prefixes', '<a:liste><a:élément/></a:liste>'],
  [
    'an image with metadata',
    `<svg xmlns:rdf="${RDF}"><metadata><rdf:RDF><rdf:Description rdf:about=""/></rdf:RDF></metadata></svg>`,
  ],
  ['a query', 'PREFIX ex: <https://example.org/>\n# all\nSELECT * { ?s ?p ?o }'],
  ['an update', 'INSERT DATA {\n<urn:s> <urn:p> "a" .\n<urn:s> <urn:p> "b" .\n<urn:s> <urn:p> "c" .\n}'],
  ['JSON', '{"id": 1, "note": "see \\"@context\\": there"}'],
  ['an empty JSON array', '[]'],
  ['a JSON-LD context', '{"@context": {"title": "https://example.org/title"}}'],
  ['comments', '# nothing here\n'],
  ['a PDF', Buffer.from('%PDF-1.4\n%\xe2\xe3\n1 0 obj\n<< /Type /Catalog >>', 'latin1')],
])('%s is ignored', async (_, content) => {
  expect(await read(content)).toMatchObject({ triples: [], broken: undefined });
});

test.each([
  '<s> <p> <o> .',
  '<#a> a <#B> .',
  '[ <urn:p> 1 ] .',
  '[] a <urn:T> .',
  '_:a <urn:p> "b" .',
  '\ufeff# a comment\r\nbase <urn:>\r\n<urn:s> <urn:p> 1 .',
  '<urn:s><urn:p>().',
  '<https://example.org/s>\n  # a comment\n  <https://example.org/p>\n    1 .',
  `${'# licence\n'.repeat(8000)}<urn:s> <urn:p> 1 .`,
])('Turtle is known without a prefix (%#)', async (text) => {
  expect((await read(text)).triples).toHaveLength(1);
});

// The first 64 KiB of an entry reach its reader in one piece, so the part that is cut comes after them.
const PADDING = ' '.repeat(66_000);

test.each([
  [
    'Turtle',
    '@prefix e: <urn:> .',
    'e:a.b e:p "é中𝄞"@en-GB, 12.50, 1e3, true, "", """a\r\n"b""", "x"^^e:t, _:a.b, <urn:\\u00e9> ; a [ e:p ( 1 ) ].\r\n# c\nPREFIX trueish: <urn:t>\nGRAPH e:g { e:a e:b trueish:c }',
  ],
  [
    'RDF/XML',
    `<rdf:RDF xmlns:rdf="${RDF}" xmlns:e="urn:">`,
    '<e:T rdf:about="urn:é"><e:p>é中𝄞\r\n&amp;<![CDATA[]]]]></e:p><e:q><e:T/></e:q></e:T></rdf:RDF>',
  ],
  [
    'JSON-LD',
    '[{"@id": "urn:a"},',
    '{"@context": {"@vocab": "urn:"}, "@graph" : [{"p": "é中𝄞\\\\\\"}", "q": [{"r": 1.5}]}, {"p": 2}], "p": [3]}]',
  ],
])('%s gives the same triples however it is cut', async (_, head, tail) => {
  const bytes = Buffer.from(tail);
  const whole = await read(head + PADDING + tail);
  expect(whole.broken).toBeUndefined();
  expect(whole.lines.join()).toContain('é中𝄞');
  const cutAt = async (cuts) => {
    const ends = [...cuts.sort((a, b) => a - b), bytes.length];
    const pieces = ends.map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end));
    const { lines, broken } = await read([head + PADDING, ...pieces]);
    expect({ lines, broken }).toEqual({ lines: whole.lines, broken: undefined });
  };
  await cutAt([...bytes.keys()]);
  await fc.assert(fc.asyncProperty(fc.array(fc.nat(bytes.length)), cutAt), { seed: 3, numRuns: 50 });
});
