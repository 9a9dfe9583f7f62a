// Node, Workers and the browser each have their own globals, so each is its own project.
import { spawnSync } from "node:child_process";
import { globSync } from "node:fs";

const projects = globSync("{.,worker,origin/web}/tsconfig.json");
const failed = projects.filter(
  (project) => spawnSync("tsc", ["-p", project], { stdio: "inherit" }).status !== 0,
);
process.exitCode = failed.length > 0 ? 1 : 0;
