import { Hono } from "hono/tiny";
import { forwardToOrigin } from "./forward.ts";
import type { Gate } from "./gate.ts";
import { readCappedBody } from "./guards/body.ts";
import { enforceDeadline } from "./guards/deadline.ts";
import { requireEndpoint } from "./guards/endpoint.ts";
import { requireIdentity } from "./guards/identity.ts";
import { limitRate } from "./guards/rate.ts";
import { requireSettings } from "./guards/settings.ts";
import { refuse } from "./refuse.ts";

export default new Hono<Gate>()
  .use(requireSettings())
  .use(requireEndpoint())
  .use(requireIdentity())
  .use(limitRate())
  .use(enforceDeadline())
  .use(readCappedBody())
  .use(forwardToOrigin())
  .onError((cause) =>
    refuse("internal_error", "The Worker failed. `wrangler tail` shows why.", { cause }),
  );
