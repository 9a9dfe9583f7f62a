import { testOverCli } from "../plugin/any-cli.ts";

// birdclaw 0.11 or later, which has `init --demo`.
testOverCli(process.env.BIRDCLAW_REAL_BIN || "birdclaw");
