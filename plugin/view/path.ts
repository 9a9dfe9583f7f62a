/** Outside /api, since a frame cannot send the server's key. The page holds no data. */
export const PANEL_PATH = "/birdclaw/panel";
