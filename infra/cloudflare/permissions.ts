interface PermissionGroup {
  path: RegExp;
  scope: "Account" | "Zone";
  name: string;
  /** For the few groups whose levels are not Read and Edit. */
  write?: string;
  /** For a group that the dashboard has renamed, or is replacing. */
  otherwise?: string;
}

/** Cloudflare answers every missing permission with the same error, so the path has to name it. */
const GROUPS: PermissionGroup[] = [
  { path: /\/dns_records/, scope: "Zone", name: "DNS" },
  { path: /\/bot_management/, scope: "Zone", name: "Bot Management" },
  { path: /\/workers\/routes/, scope: "Zone", name: "Workers Routes" },
  { path: /^\/zones/, scope: "Zone", name: "Zone" },
  {
    path: /\/cfd_tunnel/,
    scope: "Account",
    name: "Cloudflare Tunnel",
    otherwise:
      'which may be listed as "Cloudflare One Connector: cloudflared" or "Argo Tunnel (Legacy)"',
  },
  { path: /\/connectivity\//, scope: "Account", name: "Connectivity Directory", write: "Admin" },
  { path: /\/access\/service_tokens/, scope: "Account", name: "Access: Service Tokens" },
  { path: /\/access\/(apps|policies)/, scope: "Account", name: "Access: Apps and Policies" },
  {
    path: /\/access\//,
    scope: "Account",
    name: "Access: Organizations, Identity Providers, and Groups",
  },
  {
    path: /\/workers\//,
    scope: "Account",
    name: "Workers Scripts",
    otherwise: 'or the role "Workers Admin" for all Workers, since "Editor" cannot create one',
  },
];

/** Calls that need more than their path suggests. */
const EXTRAS = [
  {
    call: /^PUT .*\/workers\/scripts\/[^/]+$/,
    text: 'and, to bind a VPC service, "Connectivity Directory Admin" (Account)',
  },
  { call: /^(PUT|DELETE) .*\/workers\/domains/, text: 'and "Workers Routes Edit" (Zone)' },
];

/** What an API token needs for a call, as a phrase such as `"DNS Edit" (Zone)`, in the dashboard's words. */
export function permissionFor(method: string, target: string): string {
  const path = target.replace(/\?.*/, "");
  const group = GROUPS.find((candidate) => candidate.path.test(path));
  if (!group) return "that covers this call";
  // A tunnel's token is a credential, so even reading it takes the write permission.
  const isRead = method === "GET" && !path.endsWith("/token");
  const permission = `"${group.name} ${isRead ? "Read" : (group.write ?? "Edit")}" (${group.scope})`;
  const extra = EXTRAS.find(({ call }) => call.test(`${method} ${path}`));
  return [permission, group.otherwise, extra?.text].filter(Boolean).join(", ");
}
