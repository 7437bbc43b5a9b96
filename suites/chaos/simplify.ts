import type { Plan } from "../model/chaos.ts";

function without<T>(items: readonly T[], index: number): T[] {
  return items.filter((_, other) => other !== index);
}

/** Plans that each leave something out, the boldest first. */
export function simplerPlans(plan: Plan): Plan[] {
  const { clients, faults } = plan;
  const parts = clients.length + faults.length;
  const withCount = (index: number, count: number): Plan => ({
    ...plan,
    clients: clients.map((each, other) => (other === index ? { ...each, count } : each)),
  });
  return [
    ...(parts > 1 ? [{ ...plan, clients: [], faults: [] }] : []),
    ...(parts > 2 ? clients.slice(0, 1).map((only) => ({ ...plan, clients: [only], faults: [] })) : []),
    ...(faults.length > 1 && clients.length > 0 ? [{ ...plan, faults: [] }] : []),
    ...(clients.length > 2 && faults.length > 0 ? [{ ...plan, clients: clients.slice(0, 1) }] : []),
    ...faults.map((_, index) => ({ ...plan, faults: without(faults, index) })),
    ...clients.map((_, index) => ({ ...plan, clients: without(clients, index) })).reverse(),
    ...clients.flatMap(({ count }, index) =>
      [...new Set([1, Math.ceil(count / 2), Math.floor(count * 0.75)])]
        .filter((fewer) => fewer >= 1 && fewer < count)
        .map((fewer) => withCount(index, fewer)),
    ),
  ];
}

/** What one plan lacks that another has, as a key for remembering that leaving it out did not help. */
export function differenceOf(plan: Plan, simpler: Plan): string {
  const partsOf = ({ clients, faults }: Plan): string[] => [
    ...clients.map(({ kind, count }) => `${kind} ${count}`),
    ...faults.map(({ kind }) => kind),
  ];
  const [before, after] = [partsOf(plan), partsOf(simpler)];
  const added = after.filter((part) => !before.includes(part));
  return added.length > 0
    ? `to ${added}`
    : `no ${before.filter((part) => !after.includes(part)).map((part) => part.replace(/ \d+$/, ""))}`;
}
