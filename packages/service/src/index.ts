export { type Keep, withAdapters } from './adapters.ts';
export { newCommand } from './command-line.ts';
export { messageOf } from './errors.ts';
export { EXIT, type ExitStatus, type Invocation, launch, type Program } from './launch.ts';
export { type Opening, PATIENCE_MS } from './opening.ts';
export { type CronPattern, cronPattern, runOnSchedule, type ScheduleOptions } from './schedule.ts';
export { pause, type RetryOptions, retry, withDeadline } from './waiting.ts';
