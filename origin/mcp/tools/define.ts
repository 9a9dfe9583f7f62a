import type { Tool } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { Archive } from "../archive.ts";
import { invalidArguments } from "./arguments.ts";

/** What one call may read, and under which limits. */
export interface ToolContext {
  archive: Archive;
  strictLimits: boolean;
}

export interface Answer<Value = Record<string, unknown>> {
  value: Value;
  /** Every post whose text is in `value`. */
  postIds: string[];
}

export interface McpTool {
  definition: Tool;
  call(args: Record<string, unknown>, context: ToolContext): Promise<Answer>;
}

interface ToolSource<Input extends z.ZodObject, Output extends z.ZodObject> {
  name: string;
  title: string;
  description: string;
  input: Input;
  output: Output;
  run(args: z.output<Input>, context: ToolContext): Promise<Answer<z.output<Output>>>;
}

export function defineTool<Input extends z.ZodObject, Output extends z.ZodObject>(
  source: ToolSource<Input, Output>,
): McpTool {
  const { input, output, run, ...labels } = source;
  return {
    definition: {
      ...labels,
      inputSchema: jsonSchema(input, "input"),
      outputSchema: jsonSchema(output, "output"),
      annotations: {
        readOnlyHint: true,
        destructiveHint: false,
        idempotentHint: true,
        openWorldHint: false,
      },
    },
    async call(args, context) {
      const parsed = input.safeParse(args);
      if (parsed.success) return run(parsed.data, context);
      const problems = parsed.error.issues.map(({ path, message }) =>
        path.length > 0 ? `${path.join(".")}: ${message}.` : `${message}.`,
      );
      const accepted = Object.keys(input.shape).join(", ");
      throw invalidArguments(`${problems.join(" ")} ${labels.name} takes ${accepted}.`);
    },
  };
}

/** Without `$schema`, since clients differ over which dialects they will be told of. */
function jsonSchema(schema: z.ZodObject, io: "input" | "output") {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io });
  return rest as Tool["inputSchema"];
}
