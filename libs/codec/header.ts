import type { Region } from '#libs/contracts';
import { damaged, ValueError } from './errors.ts';
import { ALIGNMENT, Tag, VERSION } from './format.ts';

const WORD = 2 ** 32;

/** The eight bytes before bodies: version, layout tag, a view type's code, and a 40-bit length. */
export function writeHeader(region: Region, offset: number, tag: number, code: number, byteLength: number): void {
  const high = byteLength < WORD ? 0 : Math.floor(byteLength / WORD);
  region.view.setInt32(offset, VERSION | (tag << 8) | (code << 16) | (high << 24), true);
  region.view.setUint32(offset + 4, byteLength, true);
}

/** Checks the bounds and version of any encoding, and gives its first tag. */
export function readFirstTag(region: Region, offset: number, byteLength: number): number {
  const { bytes } = region;
  if (!(byteLength >= 2 && offset >= 0 && offset + byteLength <= bytes.length)) throw damaged('it ends too soon');
  if (bytes[offset] !== VERSION) throw wrongVersion(bytes[offset]);
  return bytes[offset + 1];
}

/** The bytes that an encoded lone view shows, or else the length of the encoding. */
export function visibleByteLength(region: Region, offset: number, byteLength: number): number {
  return readFirstTag(region, offset, byteLength) === Tag.LoneView ? byteLength - ALIGNMENT : byteLength;
}

export function readHeaderCode(region: Region, offset: number): number {
  return region.bytes[offset + 2];
}

/** The length of the bodies that follow the header. */
export function readHeaderLength(region: Region, offset: number, byteLength: number): number {
  if (byteLength < ALIGNMENT) throw damaged('it ends too soon');
  const high = region.bytes[offset + 3];
  const bodyBytes = region.view.getUint32(offset + 4, true) + (high === 0 ? 0 : high * WORD);
  if (bodyBytes > byteLength - ALIGNMENT) throw damaged('it ends too soon');
  return bodyBytes;
}

function wrongVersion(version: number): ValueError {
  if (version < VERSION) return damaged('it does not start with a version');
  return new ValueError(
    `The value is in format ${version}, and this Wavemark reads formats up to ${VERSION}. ` +
      'It was written by a newer Wavemark, or is damaged. Upgrade to read it.',
  );
}
