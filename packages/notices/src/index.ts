export { type Notices, noticeSettings, openNotices } from './notices.ts';
