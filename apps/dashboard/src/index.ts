export { type Access, readAccess } from './access/access.ts';
export type { DashboardAdapters } from './dashboard.ts';
export { type RunningDashboard, startDashboard } from './server.ts';
export { runDashboard } from './service.ts';
export { type DashboardSettings, dashboardSettings, serviceSettings } from './settings.ts';
