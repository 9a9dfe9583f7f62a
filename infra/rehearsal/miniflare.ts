import { readFileSync } from "node:fs";
import { BirdgateError, errorCode, errorMessage } from "../../contract/errors.ts";

const MINIMUM_NODE = { major: 22, minor: 19 };

/** Loads miniflare, an optional peer dependency, or says how to get it. */
export async function loadMiniflare(
  nodeVersion = process.versions.node,
): Promise<typeof import("miniflare")> {
  const [major = 0, minor = 0] = nodeVersion.split(".").map(Number);
  if (major < MINIMUM_NODE.major || (major === MINIMUM_NODE.major && minor < MINIMUM_NODE.minor)) {
    throw new BirdgateError(
      "node_too_old",
      `The demo runs the Worker with miniflare, which needs Node ${MINIMUM_NODE.major}.${MINIMUM_NODE.minor} or later, and this is Node ${nodeVersion}. ` +
        "Every other command works as it is.\n" +
        "In a checkout, `npm run demo` finds a newer Node for you. Otherwise get one from https://nodejs.org, reinstall birdgate with it, and then:\n" +
        installAdvice(),
    );
  }
  try {
    return await import("miniflare");
  } catch (cause) {
    const problem =
      errorCode(cause) === "ERR_MODULE_NOT_FOUND"
        ? "is not installed. It is large, so birdgate does not bring it along. Install it"
        : `could not be loaded: ${errorMessage(cause)}\nInstall it again`;
    throw new BirdgateError(
      "miniflare_missing",
      `The demo runs the Worker with miniflare, which ${problem}:\n${installAdvice()}`,
      { cause },
    );
  }
}

function installAdvice(): string {
  const manifest = readFileSync(new URL(import.meta.resolve("#package/package.json")), "utf8");
  const spec = `"miniflare@${JSON.parse(manifest).peerDependencies.miniflare}"`;
  return [
    `  npm install ${spec}      (in the project that has birdgate)`,
    `  npm install -g ${spec}   (if birdgate is installed globally)`,
  ].join("\n");
}
