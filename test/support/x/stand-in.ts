/** Stand-ins for xurl and bird: real executables, which ask a model of X in the test's process. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { serveJson } from "../loopback.ts";
import { scratchFolder } from "../scratch.ts";
import { createApi } from "./api.ts";
import { answerAsBird } from "./bird.ts";
import { createWorld } from "./world.ts";
import { answerAsXurl } from "./xurl.ts";

/** Put `x.env` in a command's environment, and fill X with `x.add(collection, count)`. */
export async function createX({ owner = undefined, programs = ["xurl"] } = {}) {
  const world = createWorld(owner);
  const folder = scratchFolder();
  const x = Object.assign(world, {
    env: { PATH: folder },
    api: createApi(world),
    /** The names that xurl has a token under, the default first. */
    logins: [world.me.username],
    isOldBird: false,
    /** The last published bird, 0.8.0, has no `dms`. birdclaw calls one that has. */
    birdHasDms: false,
    /** What `bird whoami` prints, if not the usual lines. */
    birdWhoami: undefined,
    /** Each `{program, args, env}` that was run. */
    calls: [],
    /** The URL of each request for a page. */
    requests: [],
    /** What the next requests for a page get instead of one. An empty place lets one through. */
    faults: [],
    /** Awaited after X has answered, and before the program prints that. */
    beforeExit: async (_call) => {},

    async run(call) {
      x.calls.push(call);
      const outcome = (call.program === "xurl" ? answerAsXurl : answerAsBird)(x, call.args);
      await x.beforeExit(call);
      return { stdout: "", stderr: "", ...outcome };
    },
  });

  const url = await serveJson(async (call) => ({ body: await x.run(call) }));
  for (const program of programs) {
    writeFileSync(join(folder, program), script(program, url), { mode: 0o755 });
  }
  return x;
}

/** It needs no environment, since the plugin passes almost none on. */
function script(program, url) {
  return `#!${process.execPath}
const call = { program: "${program}", args: process.argv.slice(2), env: process.env };
require("node:http")
  .request("${url}", { method: "POST", agent: false }, async (response) => {
    const { code, stdout, stderr } = await require("node:stream/consumers").json(response);
    process.stdout.write(stdout);
    process.stderr.write(stderr);
    process.exitCode = code;
  })
  .end(JSON.stringify(call));
`;
}
