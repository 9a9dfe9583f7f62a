import type { PolicyCreateParams } from "cloudflare/resources/zero-trust/access/policies";
import { z } from "zod";
import type { Body } from "../cloudflare/api.ts";
import { type Model, PENDING, type Resource, reasonsWhere, sameMembers } from "./resource.ts";
import type { Token } from "./service-token.ts";
import type { Site } from "./site.ts";

const ruleSchema = z.looseObject({
  service_token: z.object({ token_id: z.string() }).optional(),
  email: z.object({ email: z.string() }).optional(),
});

const policySchema = z.object({
  id: z.string(),
  name: z.string().nullish(),
  decision: z.string().nullish(),
  include: z.array(ruleSchema).nullish(),
  exclude: z.array(z.unknown()).nullish(),
  require: z.array(z.unknown()).nullish(),
});

export type Policy = z.infer<typeof policySchema>;

/** Service Auth for exactly these tokens, never for any valid token of the account. */
export function tokenPolicyModel(site: Site, role: string, tokens: Resource<Token>[]) {
  const wanted = tokens.filter((token) => token.isWanted);
  return policyModel(site, role, "non_identity", () =>
    wanted.map(({ current }) => ({ service_token: { token_id: current?.id ?? PENDING } })),
  );
}

export function emailPolicyModel(site: Site) {
  return policyModel(site, "oauth", "allow", () =>
    site.deployment.oauthEmails.map((email) => ({ email: { email } })),
  );
}

function policyModel(
  site: Site,
  role: string,
  decision: PolicyCreateParams["decision"],
  include: () => PolicyCreateParams["include"],
): Model<Policy> {
  const { api } = site;
  const name = `${site.marker} ${role}`;
  const path = `${site.account}/access/policies`;
  const body = (): Body<PolicyCreateParams> => ({
    name,
    decision,
    include: include(),
    exclude: [],
    require: [],
  });

  return {
    kind: "Access policy",
    name,
    // A policy must include someone. An application without policies refuses everyone.
    isWanted: include().length > 0,
    find: async () => (await site.listed(path, policySchema)).filter((item) => item.name === name),
    compare(found) {
      const admitted = (found.include ?? []).map(subject);
      const wanted = z.array(ruleSchema).parse(include()).map(subject);
      return reasonsWhere(
        [found.decision !== decision, `its action is ${found.decision}, not ${decision}`],
        [!sameMembers(admitted, wanted), "it does not admit exactly those whom it should"],
        [found.exclude?.length || found.require?.length, "it has exclude or require rules"],
      );
    },
    create: () => api.post(path, body(), policySchema),
    update: ({ id }) => api.put(`${path}/${id}`, body(), policySchema),
    remove: ({ id }) => api.delete(`${path}/${id}`),
  };
}

function subject(rule: z.infer<typeof ruleSchema>): string {
  return rule.service_token?.token_id ?? rule.email?.email.toLowerCase() ?? JSON.stringify(rule);
}
