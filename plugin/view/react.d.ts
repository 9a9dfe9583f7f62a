/** The host supplies React, and the view needs only this of it. */
declare module "react" {
  export function createElement(type: string, props: object): unknown;
}
