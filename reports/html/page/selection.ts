import { timelineOf } from "./timeline.ts";

/** Makes this the one rule of its target whose evidence is shown. */
function select(finding: HTMLElement): void {
  const target = finding.closest(".target");
  for (const other of target?.querySelectorAll(".finding") ?? [])
    other.setAttribute("aria-current", String(other === finding));
  for (const run of target?.querySelectorAll(".run") ?? []) timelineOf(run).showEvidence(finding.id);
}

function bringIntoView(finding: HTMLElement): void {
  const rules = finding.closest(".rules");
  // In one column, the timeline would take the place of the advice.
  const isBeside = rules !== null && getComputedStyle(rules).position === "sticky";
  if (isBeside) document.getElementById(finding.dataset.run ?? "")?.scrollIntoView({ block: "nearest" });
  finding.scrollIntoView({ block: "nearest" });
}

function followFragment(): void {
  const element = document.getElementById(location.hash.slice(1));
  element?.closest("details")?.setAttribute("open", "");
  if (element?.matches(".finding")) {
    select(element);
    bringIntoView(element);
  } else element?.scrollIntoView();
}

/** The URL's fragment is the selection, so that it can be shared, and Back undoes it. */
export function followSelection(): void {
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element)) return;
    const finding = target.closest(".finding[aria-current=false]");
    if (finding && !target.closest("a")) location.hash = finding.id;
  });
  const atFirst = document.querySelectorAll<HTMLElement>(".finding[aria-current=true]");
  addEventListener("hashchange", () => (location.hash ? followFragment() : atFirst.forEach(select)));
  followFragment();
}
