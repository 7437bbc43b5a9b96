import type { Look } from "../../reports/look.ts";

const WIDEST = 120;

export function lookOf(stream: NodeJS.WriteStream): Look {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isTerminal = stream.isTTY === true && TERM !== "dumb";
  return {
    colour: !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : isTerminal),
    width: isTerminal ? Math.min(stream.columns || 80, WIDEST) : Infinity,
  };
}
