export { type DayEntry, readDays } from './day-list.ts';
export {
  DAY_VIEW,
  DAYS_PREFIX,
  type Day,
  dayPrefix,
  dayViewKey,
  INDEX_KEY,
  isWorkView,
  linkTo,
  outdatedKey,
  packKey,
  placeOf,
  SCOPES_KEY,
  sourceView,
  type View,
  viewKey,
  workView,
} from './keys.ts';
export { openView } from './open-view.ts';
export { PackWriter } from './pack.ts';
export {
  BETWEEN_ITEMS,
  type Event,
  LINKS_START,
  linksAndListStart,
  type Neighbours,
  partialMark,
  sourceOf,
  VIEW_END,
  viewStart,
} from './view-text.ts';
