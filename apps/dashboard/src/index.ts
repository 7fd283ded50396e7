export { type Access, readAccess } from './access/access.ts';
export type { DashboardAdapters } from './dashboard.ts';
export { measureBacklog, measureSources } from './monitoring.ts';
export { type RunningDashboard, startDashboard } from './server.ts';
export { type DashboardSettings, dashboardSettings, type ServiceSettings, serviceSettings } from './settings.ts';
export { openDashboardStores } from './stores.ts';
