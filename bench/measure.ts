import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const BIN = fileURLToPath(import.meta.resolve("#package/dist/birdgate.js"));

export function median(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[Math.floor(samples.length / 2)] ?? Number.NaN;
}

export async function timed(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export interface Rounds {
  rounds: number;
  /** Rounds that are run first and not counted. */
  warmUp?: number;
  /** Runs before each round, off the clock. The counted rounds start at 0. */
  before?(round: number): unknown;
}

/**
 * Each contender's median in milliseconds. They take turns, so that a slow spell of the machine
 * falls on all of them alike.
 */
export async function race(
  contenders: Record<string, () => unknown>,
  { rounds, warmUp = 0, before }: Rounds,
): Promise<(name: string) => number> {
  const samples = new Map(Object.keys(contenders).map((name): [string, number[]] => [name, []]));
  for (let round = -warmUp; round < rounds; round++) {
    await before?.(round);
    for (const [name, work] of Object.entries(contenders)) {
      const ms = await timed(work);
      if (round >= 0) samples.get(name)?.push(ms);
    }
  }
  return (name) => median(samples.get(name) ?? []);
}

/** Runs a program that must succeed, and gives what it printed. */
export async function run(
  [program = "", ...args]: string[],
  env: Record<string, string> = {},
): Promise<{ stdout: string; stderr: string }> {
  const child = spawn(program, args, { env: { PATH: process.env.PATH, ...env } });
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  if (code !== 0) throw new Error(`${program} ${args.join(" ")} exited ${code}: ${stderr}`);
  return { stdout, stderr };
}
