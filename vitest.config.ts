import { defineConfig } from "vitest/config";

/** Suites that need more than `npm ci`, each with its own folder under test/ and npm script. */
const HEAVY_SUITES = ["browser", "model", "peers", "package", "real"];

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
    // Most tests start real processes, and the limits only have to catch a hang.
    testTimeout: 120_000,
    hookTimeout: 180_000,
    projects: [
      {
        test: {
          name: "core",
          // Most of these wait on a child process, so no core need be kept free.
          maxWorkers: "100%",
          include: ["test/**/*.test.ts"],
          exclude: HEAVY_SUITES.map((name) => `test/${name}/**`),
        },
      },
      ...HEAVY_SUITES.map((name) => ({
        test: {
          name,
          include: [`test/${name}/**/*.test.ts`],
          exclude: ["**/node_modules/**"],
          fileParallelism: false,
          testTimeout: 300_000,
          hookTimeout: 900_000,
        },
      })),
    ],
  },
});
