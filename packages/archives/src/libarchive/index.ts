export { bsdtarMembers } from './members.ts';
export { outputOf } from './program.ts';
