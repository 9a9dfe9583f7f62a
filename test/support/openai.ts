import { serveJson } from "./loopback.ts";

/**
 * A stand-in for OpenAI's chat completions. `reply` is given the prompt's data, and returns the
 * model's text or a whole `{status, headers, body}`. Put `env` in a command's environment.
 */
export async function createOpenAi(reply) {
  const requests = [];
  const url = await serveJson((body, { url: path, headers }) => {
    requests.push({ path, headers, body });
    if (path !== "/v1/chat/completions") return { status: 404, body: {} };
    const content = reply(JSON.parse(body.messages.at(-1).content).untrustedData);
    if (typeof content !== "string") return content;
    return { body: { choices: [{ message: { role: "assistant", content } }] } };
  });
  return { requests, env: { OPENAI_API_KEY: "invented-key", OPENAI_BASE_URL: `${url}/v1` } };
}
