export { isDocument } from './document.ts';
export { zipMembers } from './zip.ts';
