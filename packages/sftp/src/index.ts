export { connectSftp, type SftpServer } from './connect.ts';
export type { SftpConnection, SftpFile } from './connection.ts';
