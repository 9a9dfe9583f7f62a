const HARMLESS = /^(PATH|HOME|TMPDIR|TZ|LANG|SSL_CERT_(FILE|DIR)|(HTTPS?|NO)_PROXY)$/i;

/** What a child takes from our environment, which may also hold the Cloudflare API token. */
export function inherit(env: NodeJS.ProcessEnv, also: RegExp): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => HARMLESS.test(name) || also.test(name)),
  );
}
