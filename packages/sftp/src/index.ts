export { connectSftp, type SftpOptions, type SftpServer } from './connect.ts';
export type { SftpConnection, SftpFile } from './connection.ts';
export { pathOf } from './path.ts';
