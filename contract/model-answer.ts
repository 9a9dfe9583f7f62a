/** What language models put around an answer. */
import { type Fields, fieldsOf, parseJson } from "./json.ts";

const THINKING = /^\s*<think(?:ing)?>.*?(?:<\/think(?:ing)?>|$)/s;
/** Some models' templates put the opening tag in the prompt. */
const UNOPENED_THINKING = /^(?:(?!<think>).)*?<\/think>/s;

export function withoutThinking(answer: string): string {
  return answer.replace(THINKING.test(answer) ? THINKING : UNOPENED_THINKING, "").trim();
}

/** The JSON object in an answer, which may stand in a code fence. Empty if there is none. */
export function objectIn(answer: string): Fields {
  return fieldsOf(parseJson(answer.slice(answer.indexOf("{"), answer.lastIndexOf("}") + 1)));
}
