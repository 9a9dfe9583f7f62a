import { serveJson } from "./loopback.ts";

const CHARACTERS_PER_TOKEN = 3.5;

/** Where servers differ: each gives a refusal, or the number of the prompt's tokens that it read. */
const SERVERS = {
  openai: ({ tokens }) => tokens,
  /** Drops the start of a long prompt, and shows that only in `usage`. */
  ollama: ({ tokens, context }) => Math.min(tokens, context),
  lmStudio({ tokens, context, format }) {
    if (format === "json_object") {
      return refusal("'response_format.type' must be 'json_schema' or 'text'");
    }
    if (tokens <= context) return tokens;
    return refusal(`The model is loaded with context length of only ${context} tokens.`);
  },
  withoutSchemas: ({ tokens, format }) =>
    format === "json_schema" ? refusal({ message: "This response_format is unavailable" }) : tokens,
};

function refusal(error) {
  return { status: 400, body: { error } };
}

/**
 * A stand-in for chat completions. `reply` is given the prompt's data, and returns the model's
 * text, `{content, finish_reason}` or a whole `{status, headers, body}`. Put `env` in a command's
 * environment.
 */
export async function createOpenAi(reply, { server = "openai", context = 4096 } = {}) {
  const requests = [];
  const sockets = [];
  const url = await serveJson(async (body, { url: path, headers, socket }) => {
    requests.push({ path, headers, body });
    sockets.push(socket);
    if (path !== "/v1/chat/completions") return { status: 404, body: {} };
    const prompt = body.messages.map(({ content }) => content).join("");
    const tokens = Math.ceil(prompt.length / CHARACTERS_PER_TOKEN);
    const read = SERVERS[server]({ tokens, context, format: body.response_format?.type });
    if (read.status) return read;

    const answer =
      read < tokens
        ? "This looks like the end of some JSON. What shall I do with it?"
        : await reply(JSON.parse(body.messages.at(-1).content).untrustedData);
    if (answer.body) return answer;
    const { content = answer, finish_reason = "stop" } = answer;
    const choices = [{ message: { role: "assistant", content }, finish_reason }];
    return { body: { choices, usage: { prompt_tokens: read } } };
  });
  return {
    requests,
    sockets,
    env: { OPENAI_API_KEY: "invented-key", OPENAI_BASE_URL: `${url}/v1` },
  };
}
