import type { CloudflaredCreateParams } from "cloudflare/resources/zero-trust/tunnels/cloudflared/cloudflared";
import { z } from "zod";
import { BirdgateError, errorCode, errorMessage } from "../../contract/errors.ts";
import { type Body, unless } from "../cloudflare/api.ts";
import { type Model, reasonsWhere } from "./resource.ts";
import type { Site } from "./site.ts";

const tunnelSchema = z.object({ id: z.string(), name: z.string(), status: z.string().nullish() });

export type Tunnel = z.infer<typeof tunnelSchema> & {
  /** Unknown to an API token that may only read. */
  token?: string;
};

export function tunnelModel(site: Site): Model<Tunnel> {
  const { api, marker } = site;
  const path = `${site.account}/cfd_tunnel`;

  async function withToken(tunnel: Tunnel): Promise<Tunnel> {
    return { ...tunnel, token: await api.get(`${path}/${tunnel.id}/token`, z.string().min(1)) };
  }

  return {
    kind: "tunnel",
    name: marker,
    isWanted: true,
    async find() {
      const listed = await api.list(`${path}?name=${marker}&is_deleted=false`, tunnelSchema);
      const [first, ...others] = listed.filter(({ name }) => name === marker);
      if (!first) return [];
      return [(await unless("cloudflare_permission", withToken(first))) ?? first, ...others];
    },
    compare({ id, token }) {
      const saved = site.deployment.tunnel;
      const isSaved = saved?.id === id && (token ?? saved.token) === saved.token;
      return reasonsWhere([!isSaved, "its current token is not saved on this machine"]);
    },
    async create() {
      const body: Body<CloudflaredCreateParams> = { name: marker, config_src: "cloudflare" };
      return withToken(await api.post(path, body, tunnelSchema));
    },
    update: async (tunnel) => (tunnel.token ? tunnel : withToken(tunnel)),
    async remove({ id }) {
      // A connector that has stopped leaves its connections behind, and they block the deletion.
      await api.delete(`${path}/${id}/connections`);
      await api.delete(`${path}/${id}`).catch((cause: unknown) => {
        if (errorCode(cause) !== "cloudflare_refused") throw cause;
        throw new BirdgateError(
          "tunnel_in_use",
          `${errorMessage(cause)} If cloudflared still runs, stop \`birdgate up\` or run ` +
            "`birdgate service uninstall`, and run this command again.",
          { cause },
        );
      });
    },
    remember({ id, token }) {
      if (token) site.record({ tunnel: { id, token } });
    },
  };
}
