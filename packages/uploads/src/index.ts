export * from './fetched.ts';
export { isFileName, type Receipt, UPLOAD_KEPT_DAYS, type Upload, type UploadRequest, Uploads } from './uploads.ts';
