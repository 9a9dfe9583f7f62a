/**
 * Whether an Access application on `address` could win over one on the whole of `hostname`. The
 * most specific application decides alone, so only a wildcard host without a path is harmless.
 */
export function competesFor(hostname: string, address: string): boolean {
  const [host = "", ...segments] = address.toLowerCase().split("/");
  if (host === hostname) return true;
  const hasPath = !["", "*"].includes(segments.join("/"));
  // A star stands for part or all of one label.
  const pattern = host.replace(/[^\w*-]/g, "\\$&").replaceAll("*", "[^.]*");
  return hasPath && new RegExp(`^${pattern}$`).test(hostname);
}
