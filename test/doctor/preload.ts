// Loaded into the CLI with --import, so that its probes can reach nothing but the stand-ins.
import { loopbackFetch } from "./loopback-fetch.ts";

globalThis.fetch = loopbackFetch(JSON.parse(process.env.STAND_IN_HOSTS));
