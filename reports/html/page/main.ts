import { followSelection } from "./selection.ts";
import { offerTheme } from "./theme.ts";
import { timelineOf } from "./timeline.ts";

document.documentElement.classList.add("scripted");
for (const control of document.querySelectorAll<HTMLElement>(".zoom, .keys")) control.hidden = false;
offerTheme();

// A report on many targets has hundreds of timelines, so each wakes only when it is near or in use.
const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) timelineOf(target);
  },
  { rootMargin: "600px" },
);
for (const run of document.querySelectorAll(".run")) {
  watcher.observe(run);
  for (const type of ["focusin", "pointerdown"]) run.addEventListener(type, () => timelineOf(run), { capture: true });
}
followSelection();
