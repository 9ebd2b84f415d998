import type { LogLine, Output } from '#libs/contracts';
import { type Colors, stdout } from './streams.ts';
import { printable } from './text.ts';

/** How a program that returns nothing ends. */
const NO_RESULT = ['null', '{"$undefined":true}'];

/** A string as itself and anything else as its JSON. Only a terminal gets it changed. */
function showValue(json: string): string {
  const text = json.startsWith('"') ? (JSON.parse(json) as string) : json;
  return process.stdout.isTTY ? printable(text) : text;
}

export function outputLines(page: readonly Output<string>[], asJson: boolean): string[] {
  return page.map(({ rank, value }): string =>
    asJson ? `{"type":"output","rank":${rank},"value":${value}}` : showValue(value),
  );
}

export function resultLines(job: string, json: string, asJson: boolean): string[] {
  if (asJson) return [`{"type":"result","job":"${job}","value":${json}}`];
  return NO_RESULT.includes(json) ? [] : [showValue(json)];
}

export function showLogLine({ rank, line }: LogLine, colors: Colors): string {
  return `${colors.dim(`[${rank}]`)} ${printable(line)}`;
}

export function printJson(items: readonly unknown[]): Promise<boolean> {
  return stdout.print(items.map((item): string => JSON.stringify(item)));
}
