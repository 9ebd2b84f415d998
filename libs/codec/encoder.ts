import type { Region } from '#libs/contracts';
import type { Classes } from './classes.ts';
import { ALIGNMENT, TABLE_LENGTH_BYTES, Tag, VERSION } from './format.ts';
import { explain } from './frame.ts';
import { writeHeader } from './header.ts';
import { hasElements, type TypedArray, type View, type ViewType, viewTypeOf, writeView } from './views.ts';
import { Walker } from './walker.ts';
import { checkEncodedLength, Writer } from './writer.ts';

/** Holds one value between measuring it and writing it, in one of the format's three layouts. */
export class Encoder {
  private readonly structure = new Writer();
  private readonly table = new Writer();
  private readonly walker: Walker;
  private lone: View | undefined;
  private loneType: ViewType | undefined;
  private loneBytes = 0;

  constructor(classes: Classes) {
    this.walker = new Walker(this.structure, classes);
  }

  /** Whether `JSON.stringify` would lose nothing of the value that is prepared. */
  get isPlainJson(): boolean {
    return this.lone === undefined && this.walker.isPlainJson;
  }

  /** The encoder must be clear. It is clear again after an error. */
  prepare(value: unknown, rootName: string): number {
    try {
      const loneType = ArrayBuffer.isView(value) ? viewTypeOf(value) : undefined;
      const byteLength = loneType ? this.prepareLone(value as View, loneType) : this.prepareWalked(value);
      checkEncodedLength(byteLength);
      return byteLength;
    } catch (error) {
      const explained = explain(error, this.walker.abandon(), rootName);
      this.clear();
      throw explained;
    }
  }

  write(region: Region, offset: number): void {
    const { lone, loneType, structure, table } = this;
    const { bodies } = this.walker;
    if (lone !== undefined && loneType !== undefined) {
      writeHeader(region, offset, Tag.LoneView, loneType.code, this.loneBytes);
      writeView(region, offset + ALIGNMENT, lone, loneType, this.loneBytes);
    } else if (bodies === undefined) {
      region.bytes[offset] = VERSION;
      structure.copyTo(region, offset + 1);
    } else {
      writeHeader(region, offset, Tag.Bodies, 0, bodies.byteLength);
      bodies.write(region, offset + ALIGNMENT);
      const tableOffset = offset + ALIGNMENT + bodies.byteLength;
      region.view.setUint32(tableOffset, table.length, true);
      table.copyTo(region, tableOffset + TABLE_LENGTH_BYTES);
      structure.copyTo(region, tableOffset + TABLE_LENGTH_BYTES + table.length);
    }
    this.clear();
  }

  clear(): void {
    this.lone = undefined;
    this.structure.clear();
    if (this.walker.bodies === undefined) return;
    this.walker.bodies = undefined;
    this.table.clear();
  }

  private prepareLone(view: View, type: ViewType): number {
    this.lone = view;
    this.loneType = type;
    // V8 inlines `length`, but not `byteLength`.
    this.loneBytes = hasElements(type) ? (view as TypedArray).length * type.elementBytes : view.byteLength;
    return ALIGNMENT + this.loneBytes;
  }

  private prepareWalked(value: unknown): number {
    const { structure, table, walker } = this;
    walker.walk(value);
    if (walker.bodies === undefined) return 1 + structure.length;
    walker.bodies.layOut(table);
    return ALIGNMENT + walker.bodies.byteLength + TABLE_LENGTH_BYTES + table.length + structure.length;
  }
}
