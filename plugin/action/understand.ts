/** elizaOS 1.7.2 passes an action no parameters and 2.x can drop them, so the message is read too. */
import { isOneOf } from "../../contract/api/params.ts";
import { errorCode } from "../../contract/errors.ts";
import { fieldsOf, parseJson } from "../../contract/json.ts";
import type { Message, Runtime } from "../host.ts";
import { warn } from "../settings.ts";
import { formatDate } from "./dates.ts";
import { requestFromWords } from "./from-words.ts";
import { type ArchiveRequest, OPS, PARAMETERS, validateRequest, withoutGaps } from "./request.ts";

const MAX_REQUEST_CHARACTERS = 1000;

/** Quoted lines are someone else's words, and must not decide what runs. */
function ownWords(message: Message): string {
  const lines = (message.content.text ?? "").split("\n").filter((line) => !/^\s*>/.test(line));
  return lines.join(" ").replace(/\s+/g, " ").trim().slice(0, MAX_REQUEST_CHARACTERS);
}

function extractionPrompt(sentence: string, now: Date): string {
  return [
    "Turn a request about the user's X (Twitter) archive into one JSON object, and answer with that alone.",
    `Today is ${formatDate(now)}. Leave out every field that the request does not call for.`,
    ...PARAMETERS.map(({ name, description, schema }) => {
      return `- ${name} (${schema.enum?.join(" | ") ?? schema.type}): ${description}`;
    }),
    `The request: ${JSON.stringify(sentence)}`,
  ].join("\n");
}

async function askModel(
  runtime: Runtime,
  sentence: string,
  now: Date,
): Promise<ArchiveRequest | undefined> {
  try {
    // Left to itself, the runtime would stream this answer into the chat.
    const params = { prompt: extractionPrompt(sentence, now), stream: false };
    const answer = String(await runtime.useModel("TEXT_SMALL", params));
    const request = validateRequest(
      parseJson(answer.slice(answer.indexOf("{"), answer.lastIndexOf("}") + 1)),
    );
    return isOneOf(OPS, request.op) ? request : undefined;
  } catch (error) {
    // Not its message, in which a provider may repeat the prompt.
    const cause = errorCode(error) ?? (error instanceof Error ? error.name : "unknown error");
    warn(runtime, `TEXT_SMALL failed (${cause}), so the request was read by rule.`);
    return undefined;
  }
}

/** Adds what a model tends to leave out and the rules are sure of. */
function completed(request: ArchiveRequest, byRule: ArchiveRequest): ArchiveRequest {
  const { since, until, resource, liked, bookmarked, kind, collection, period } = byRule;
  const dates = request.since || request.until ? {} : { since, until };
  // The rules say "all" when the message names no place.
  const needsPlace =
    resource !== "all" && !(request.resource ?? request.liked ?? request.bookmarked);
  const place = needsPlace ? { resource, liked, bookmarked } : {};
  return { ...withoutGaps({ ...dates, ...place, kind, collection, period }), ...request };
}

export async function understand(
  runtime: Runtime,
  message: Message,
  options: unknown,
  now: Date,
): Promise<ArchiveRequest> {
  const { op: namedOp, ...details } = validateRequest(fieldsOf(options).parameters ?? options);
  const { query, postId, resource, liked, bookmarked } = details;
  const namesPosts = Boolean(query ?? postId ?? resource ?? liked ?? bookmarked);
  const op = namedOp ?? (namesPosts ? "search" : undefined);
  const planned = withoutGaps({ op, ...details });

  const sentence = ownWords(message);
  const byRule = requestFromWords(sentence, now);
  const isEnough = op !== undefined && (op !== "search" || namesPosts);
  if (isEnough || sentence === "") return completed(planned, byRule);

  const byModel = byRule.postId ? undefined : await askModel(runtime, sentence, now);
  if (!byModel) return { ...byRule, ...planned };
  return { resource: "all", ...completed(byModel, byRule), ...planned };
}
