import type { Bytes } from '../entry.ts';

// Filters make bytes pack better. 7-Zip chooses these two by itself for a sound file or a program, and one such file
// beside the records must not cost the delivery.

/** Each byte was stored as its difference from the one that far before it. */
export async function* undoDelta(filtered: Bytes, properties: Buffer): AsyncGenerator<Buffer> {
  const history = new Uint8Array((properties[0] ?? 0) + 1);
  let place = 0;
  for await (const piece of filtered) {
    const restored = Buffer.from(piece);
    for (let index = 0; index < restored.length; index++, place = (place + 1) % history.length) {
      history[place] = restored[index] = (restored[index] as number) + (history[place] as number);
    }
    yield restored;
  }
}

const INSTRUCTION_BYTES = 5;

/** The targets of what look like x86 calls and jumps were made absolute. This is the filter called BCJ. */
export async function* undoX86(filtered: Bytes): AsyncGenerator<Buffer> {
  let held = Buffer.alloc(0);
  let offset = 0;
  // Which of the last three bytes looked like an opcode and were left alone; the nearest is the highest bit.
  let recent = 0;
  for await (const piece of filtered) {
    const bytes = Buffer.concat([held, piece]);
    let index = 0;
    while (index + INSTRUCTION_BYTES <= bytes.length) {
      const isOpcode = ((bytes[index] as number) & 0xfe) === 0xe8;
      if (isOpcode && restoreTarget(bytes, index, offset, recent)) {
        index += INSTRUCTION_BYTES;
        recent = 0;
      } else {
        index++;
        recent = (recent >> 1) | (isOpcode ? 4 : 0);
      }
    }
    offset += index;
    held = bytes.subarray(index);
    yield bytes.subarray(0, index);
  }
  yield held;
}

function restoreTarget(bytes: Buffer, index: number, offset: number, recent: number): boolean {
  const isNear = (topByte: number): boolean => ((topByte + 1) & 0xfe) === 0;
  const stored = bytes.readInt32LE(index + 1);
  // Where an earlier opcode's operand would have ended, inside this one's.
  const overlap = (recent & 6) << 2;
  if (!isNear(stored >> 24) || (recent !== 0 && (recent > 4 || recent === 3 || isNear(stored >> overlap))))
    return false;
  const next = offset + index + INSTRUCTION_BYTES;
  let target = (stored - next) | 0;
  if (recent !== 0 && isNear(target >> overlap)) target = ((target ^ ((0x100 << overlap) - 1)) - next) | 0;
  bytes.writeInt32LE((target << 7) >> 7, index + 1);
  return true;
}
