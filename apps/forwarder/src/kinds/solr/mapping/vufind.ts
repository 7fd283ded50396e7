import { imprint, isbns, languages, sortableAuthor, sortableTitle, years } from './derived.ts';
import { formatOf } from './formats.ts';
import { first, type Mapping, phrases, terms, verbatim } from './record-view.ts';

const SUBJECTS = ['600', '610', '611', '630', '648', '650', '651', '655'];
const subdivisions = (code: string): string => SUBJECTS.map((tag) => tag + code).join(' ');

/** For VuFind's `biblio` core. Its schema fills `author_facet`, `spelling` and the like by itself. */
export const VUFIND: Mapping = {
  record_format: () => 'marc',
  format: ({ marc }) => [formatOf(marc).vufind],
  language: languages,

  title: first(phrases('245ab')),
  title_auth: first(phrases('245ab')),
  title_short: first(phrases('245a')),
  title_sub: first(phrases('245b')),
  title_full: first(phrases('245')),
  title_sort: sortableTitle,
  title_alt: phrases('130adfgklnpst 240a 246abnp 730adfgklnpst 740a'),
  title_old: phrases('780ast'),
  title_new: phrases('785ast'),
  series: phrases('440ap 800abcdfpqt 830ap'),
  series2: terms('490a'),
  contents: verbatim('505at'),

  author: phrases('100abcqd'),
  author2: phrases('700abcqd'),
  author_corporate: phrases('110ab 111abc 710ab 711ab'),
  author_sort: sortableAuthor,

  edition: first(verbatim('250a')),
  publisher: (record) => imprint(record, 'b'),
  publishDate: years,
  publishDateSort: first(years),
  physical: phrases('300abcefg'),

  topic: phrases('600 610 611 630 650 653 656'),
  genre: phrases('655'),
  geographic: phrases('651'),
  era: phrases('648'),
  topic_facet: terms(`650a ${subdivisions('x')}`),
  genre_facet: terms(`655a ${subdivisions('v')}`),
  geographic_facet: terms(`651a ${subdivisions('z')}`),
  era_facet: terms(`648a ${subdivisions('y')}`),

  isbn: isbns,
  issn: terms('022a 440x 490x 730x 773x 776x 780x 785x'),
  lccn: first(verbatim('010a')),
  ctrlnum: verbatim('035a'),
  url: verbatim('856u 555u'),
};
