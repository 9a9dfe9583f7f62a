// Runs the checkout's CLI, building it first when there is no build yet.
import { existsSync } from "node:fs";
import { bundle } from "./bundle.js";

const bin = new URL("../dist/birdgate.js", import.meta.url);
if (!existsSync(bin)) await bundle();

// npm runs scripts in the package's folder; relative paths mean where the user stands.
if (process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);
await import(bin.href);
