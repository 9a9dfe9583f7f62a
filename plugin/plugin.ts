import { birdclawAction } from "./action/action.ts";
import { reasonToStayOff } from "./enablement.ts";
import type { Runtime } from "./host.ts";
import { birdclawRoutes } from "./http/routes.ts";
import { BirdclawService } from "./service.ts";
import { birdclawView, pageRoutes } from "./view/tab.ts";

const ROUTES = [...birdclawRoutes, ...pageRoutes];

function removeRoutes(runtime: Runtime): void {
  const others = runtime.routes.filter(({ path }) => !ROUTES.some((own) => own.path === path));
  runtime.routes.splice(0, runtime.routes.length, ...others);
}

export const birdclawPlugin = {
  name: "birdclaw",
  /** The host looks for a view's bundle in this package. */
  packageName: "birdgate",
  description: "The owner's private X (Twitter) archive: search, inbox, sync and digests.",
  // elizaOS's Service has a protected member, so to TypeScript only a subclass fits, and a subclass
  // would tie us to one core. The runtimes themselves ask only for the shape.
  services: [BirdclawService] as never[],
  actions: [birdclawAction],
  views: [birdclawView],

  /** Not `routes`: 1.7.2 moves declared routes under /birdclaw, where it checks no key. */
  async init(_config: unknown, runtime: Runtime): Promise<void> {
    removeRoutes(runtime);
    if (!reasonToStayOff(runtime)) runtime.routes.push(...ROUTES);
  },

  async dispose(runtime: Runtime): Promise<void> {
    removeRoutes(runtime);
    await BirdclawService.stop(runtime);
  },
};
