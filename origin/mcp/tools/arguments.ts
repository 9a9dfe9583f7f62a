import { z } from "zod";
import { BirdgateError } from "../../../contract/errors.ts";

export const text = (maxCharacters: number) => z.string().trim().min(1).max(maxCharacters);

export function invalidArguments(message: string): BirdgateError {
  return new BirdgateError("invalid_arguments", message);
}
