export { createLogger, type Logger, type LoggerOptions, logLevel, logSettings, silentLogger } from './logger.ts';
