/** Reads arguments as clients really send them, so that the published schemas can stay plain. */
import type { Tool } from "@modelcontextprotocol/server";
import { z } from "zod";
import { BirdgateError } from "../../../contract/errors.ts";
import { fieldsOf } from "../../../contract/json.ts";
import { whyNotIgnored } from "./unknown-arguments.ts";

/** A name is the client's own text, so a result repeats little of it. */
const MAX_NAMES_SHOWN = 5;
const MAX_NAME_CHARACTERS = 40;

export const text = (maxCharacters: number) => z.string().trim().min(1).max(maxCharacters);

/** The length leaves room for the tracking parameters of a shared link. */
export const postAddress = text(512).describe("A post's id, as a string, or its x.com URL.");

export function invalidArguments(message: string): BirdgateError {
  return new BirdgateError("invalid_arguments", message);
}

/** Gives the arguments, and a note when some were ignored. Throws when any is wrong. */
export function readArguments<Input extends z.ZodObject>(
  tool: Tool,
  input: Input,
  sent: Record<string, unknown>,
): { args: z.output<Input>; notes: string[] } {
  const properties = tool.inputSchema.properties ?? {};
  const accepted = Object.keys(properties);
  const takes = `${tool.name} takes ${accepted.join(", ")}.`;

  const unknown = Object.keys(sent).filter((name) => !accepted.includes(name));
  for (const name of unknown.filter((name) => isSet(sent[name]))) {
    const reason = whyNotIgnored(name, accepted);
    if (reason) throw invalidArguments(`${quoted(name)} is not an argument. ${reason} ${takes}`);
  }

  const known = accepted
    .filter((name) => isSet(sent[name]))
    .map((name) => [name, asType(fieldsOf(properties[name]).type, sent[name])]);
  const parsed = input.safeParse(Object.fromEntries(known));
  if (!parsed.success) {
    const problems = parsed.error.issues.map(
      ({ path, message }) => `${path.join(".")}: ${message}.`,
    );
    throw invalidArguments(`${problems.join(" ")} ${takes}`);
  }
  const notes = unknown.length > 0 ? [`Unknown arguments were ignored: ${listed(unknown)}.`] : [];
  return { args: parsed.data, notes };
}

function isSet(value: unknown): boolean {
  return value !== undefined && value !== null && value !== "";
}

/** Converts only where nothing is guessed or lost. JSON has already rounded a long numeric id. */
function asType(type: unknown, value: unknown): unknown {
  if (type === "string" && Number.isSafeInteger(value)) return String(value);
  if (typeof value !== "string") return value;
  const word = value.trim().toLowerCase();
  if (type === "integer" && /^-?\d+(?:\.\d+)?$/.test(word)) return Number(word);
  if (type === "boolean" && (word === "true" || word === "false")) return word === "true";
  return value;
}

function listed(names: string[]): string {
  const shown = names.slice(0, MAX_NAMES_SHOWN).map(quoted).join(", ");
  return names.length > MAX_NAMES_SHOWN
    ? `${shown} and ${names.length - MAX_NAMES_SHOWN} more`
    : shown;
}

function quoted(name: string): string {
  return JSON.stringify(name.slice(0, MAX_NAME_CHARACTERS));
}
