import { solrDocuments, startProxy } from '@accession/testing/standalone';
import type { Site } from '../site.ts';

/** On an empty core with VuFind's schema. */
export async function solrSite(coreUrl: string): Promise<Site> {
  const proxy = await startProxy(coreUrl);
  return {
    yaml: `type: solr\nurl: ${proxy.url}\nmapping: vufind\nfields: { title_short: { from: 245$a, first: true } }\n`,
    takesEveryKind: false,
    async held() {
      const documents = await solrDocuments(coreUrl, '*:*', 'id,title_short');
      return documents.map(({ id, title_short }) => ({ id: String(id), title: String(title_short) }));
    },
    setDown: async (isDown) => (isDown ? proxy.refuse() : proxy.resume()),
    close: () => proxy.close(),
  };
}
