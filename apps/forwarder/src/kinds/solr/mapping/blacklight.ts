import { imprint, isbns, languages, links, sortableAuthor, sortableTitle, years } from './derived.ts';
import { formatOf } from './formats.ts';
import { first, type Mapping, phrases, terms } from './record-view.ts';

const AUTHORS = '100abcdq 110abcdn 111acdn';

/** For the schema and the `CatalogController` that Blacklight's generator writes. */
export const BLACKLIGHT: Mapping = {
  format: ({ marc }) => formatOf(marc).blacklight,
  language_ssim: languages,

  title_tsim: phrases('245a'),
  title_ssm: phrases('245a'),
  subtitle_tsim: phrases('245b'),
  subtitle_ssm: phrases('245b'),
  title_addl_tsim: phrases('245abnps 130 240 210ab 222ab 242abnp 246abnp 247abnp'),
  title_added_entry_tsim: phrases('700t 710t 711t 730anp 740anp'),
  title_series_tsim: phrases('440anpv 490av'),
  title_si: sortableTitle,

  author_tsim: phrases(AUTHORS),
  author_ssm: phrases(AUTHORS),
  author_addl_tsim: phrases('700abcdq 710abcdn 711acdn'),
  author_si: sortableAuthor,

  subject_tsim: phrases('600 610 611 630 650 651 653a 655'),
  subject_ssim: phrases('600abcdq 610ab 611ab 630a 650a 653a 655a'),
  subject_era_ssim: terms('648a 650y 651y 655y'),
  subject_geo_ssim: terms('651a 650z'),

  published_ssm: (record) => imprint(record, 'a'),
  pub_date_ssim: (record) => years(record).slice(0, 1),
  pub_date_si: first(years),
  material_type_ssm: phrases('300a'),
  isbn_tsim: isbns,
  lc_callnum_ssm: phrases('050ab'),
  url_fulltext_ssm: (record) => links(record, 'resource'),
  url_suppl_ssm: (record) => links(record, 'related'),
};
