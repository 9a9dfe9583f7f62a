/** The other tests prove something only if the stand-in refuses what Cloudflare would. */
import { beforeEach, expect, test } from "vitest";
import { z } from "zod";
import { HOSTNAME } from "../support/cloudflare/deployed.ts";
import { useAccount } from "./support.ts";

const { cloudflare, state, deploy } = await useAccount();
const { api } = cloudflare;
const anything = z.unknown();
const at = (path) => `/accounts/${state.accountId}/${path}`;

beforeEach(() => deploy());

test.each([
  ["a token in a policy", () => `access/service_tokens/${state.serviceTokens[0].id}`, "12139"],
  ["an attached policy", () => `access/policies/${state.policies[0].id}`, "in use"],
  ["a Worker with a domain", () => `workers/scripts/${state.workers[0].name}`, "custom domain"],
  [
    "a bound VPC service",
    () => `connectivity/directory/services/${state.vpcServices[0].service_id}`,
    "bound",
  ],
  ["a tunnel with a VPC service", () => `cfd_tunnel/${state.tunnels[0].id}`, "VPC service"],
])("%s cannot be deleted", async (_, path, message) => {
  await expect(api.delete(at(path()))).rejects.toThrow(message);
});

test("a tunnel's name and a hostname's DNS record conflict", async () => {
  const { name } = state.tunnels[0];
  await expect(
    api.post(at("cfd_tunnel"), { name, config_src: "cloudflare" }, anything),
  ).rejects.toThrow("1013");
  state.dnsRecords.push({ type: "A", name: "www.example.com", content: "192.0.2.1" });
  const domain = { hostname: "www.example.com", service: name, zone_id: state.zones[0].id };
  await expect(api.put(at("workers/domains"), domain, anything)).rejects.toThrow("100117");
});

test("a secret is shown once", async () => {
  const listed = await api.list(at("access/service_tokens"), anything);
  const fetched = await api.get(at(`access/service_tokens/${listed[0].id}`), anything);
  expect(JSON.stringify([listed, fetched])).not.toContain(state.serviceTokens[0].secret);
});

test("a hostname left without Access is recorded", async () => {
  state.lag = 0;
  await api.delete(at(`access/apps/${state.apps[0].id}`));
  expect(cloudflare.exposures).toEqual([expect.stringContaining(`${HOSTNAME} after DELETE`)]);
});
