export { UPLOAD_KEPT_DAYS } from './delivery-folders.ts';
export * from './fetched.ts';
export { isFileName, type Receipt, type Upload, type UploadRequest, Uploads } from './uploads.ts';
