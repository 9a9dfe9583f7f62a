import type { Change, Resource, Step } from "../resources/resource.ts";

export type OnChange = (change: Change) => void;

/** What `converge` would do. */
export function planChanges(resources: Resource[]): Change[] {
  const repairs = resources.flatMap((resource) => resource.repair() ?? []);
  return [...repairs, ...removals(resources, "surplus")].map(({ change }) => change);
}

/** Makes each resource right in turn, and only then removes what they have stopped using. */
export async function converge(resources: Resource[], onChange?: OnChange): Promise<void> {
  for (const resource of resources) {
    const step = resource.repair();
    await step?.run();
    resource.remember();
    if (step) onChange?.(step.change);
  }
  await runSteps(removals(resources, "surplus"), onChange);
}

export function removals(resources: Resource[], scope: "surplus" | "all"): Step[] {
  return resources.toReversed().flatMap((resource) => resource.removals(scope));
}

export async function runSteps(steps: Step[], onChange?: OnChange): Promise<void> {
  for (const step of steps) {
    await step.run();
    onChange?.(step.change);
  }
}
