export { compressed, decompressed } from './compression.ts';
export {
  type ConfigFile,
  type ConfigFileContent,
  listConfigFiles,
  ParsedFiles,
  readConfigFile,
} from './config-files.ts';
export { type DataFolder, dataFolder, dataSettings } from './data-folder.ts';
export { Database, type SqlValue, sqliteCodeOf } from './database.ts';
export { isDiskFault, linkOrCopy, unlessAbsent } from './files.ts';
export { FolderWatch, stampOf } from './folder-watch.ts';
export { checkFormatVersion } from './format-version.ts';
export { isDeadProcess, thisProcess } from './process-identity.ts';
export { replaceFile, Unwritable, whyUnwritable } from './replace-file.ts';
export { openScratchDatabase, openScratchFile } from './scratch.ts';
export { openStore, type StoreFormat } from './store.ts';
export { partPathFor, removeDeadPartFiles, syncFolder, writeWhole } from './whole-file.ts';
