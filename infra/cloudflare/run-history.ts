import { fieldsOf, parseJson } from "../../contract/json.ts";
import type { Call } from "./failure.ts";
import { permissionFor } from "./permissions.ts";
import { isOk, type Send } from "./transport.ts";

/** Marks each call with what the calls before it have shown, which tells lag from a refusal. */
export function withRunHistory(send: Send): Send {
  const writtenIds = new Set<string>();
  const usedPermissions = new Set<string>();

  return async (call) => {
    const { method } = call;
    const permission = permissionFor(method, call.path);
    const text = await textOf(call);
    const answer = await send({
      ...call,
      namesNewResource: method !== "DELETE" && [...writtenIds].some((id) => text.includes(id)),
      isPermitted: usedPermissions.has(permission),
    });
    if (!isOk(answer)) return answer;

    usedPermissions.add(permission);
    if (method === "POST" || method === "PUT") {
      const { service_id, id = service_id } = fieldsOf(parseJson(answer.text), "result");
      if (id && typeof id === "string") writtenIds.add(id);
    }
    return answer;
  };
}

async function textOf({ path, body = {} }: Call): Promise<string> {
  return path + (body instanceof FormData ? await new Response(body).text() : JSON.stringify(body));
}
