import { markup } from "../markup.ts";
import { drawAxis, drawGuides } from "../timeline/axis.ts";
import { drawRow, type Row, rowsOf } from "../timeline/rows.ts";
import { Scale } from "../timeline/scale.ts";
import type { Lane, Sheet, Span } from "../timeline/sheet.ts";
import { onDrag } from "./drag.ts";
import { drawInspector } from "./inspector.ts";

/** Rows are drawn in blocks, so that most scroll events draw nothing. */
const BLOCK = 12;
const PAGE = 12;
const NARROWEST_MS = 1;
const WIDEST_MS = 10_000_000;

/** Takes over a run's static drawing. Only the rows near the view are in the page. */
class Timeline {
  readonly #run: Element;
  readonly #sheet: Sheet;
  readonly #scroller: HTMLElement;
  readonly #open = new Set<Lane>();
  #rows: Row[];
  #scale: Scale;
  #rule: string | undefined;
  #rowHeight = 1;
  #firstDrawn = 0;
  #active = -1;

  constructor(run: Element) {
    this.#run = run;
    this.#sheet = JSON.parse(this.#part("script").textContent ?? "");
    this.#scroller = this.#part(".timeline");
    this.#rows = rowsOf(this.#sheet.lanes, this.#open);
    this.#scale = new Scale(this.#sheet.views[0].span, 0);
    this.#rule = run.closest(".target")?.querySelector(".finding[aria-current=true]")?.id;
    this.#part(".inspector").replaceChildren();
    this.#measure();
    this.#listen();
  }

  showEvidence(rule: string): void {
    this.#rule = rule;
    const cited = this.#rows.flatMap(({ lane }, index) => (lane.pins?.some((pin) => pin.rule === rule) ? [index] : []));
    const last = cited.at(-1);
    if (last !== undefined) {
      this.#scroller.scrollTop = 0;
      this.#reveal(last);
    }
    this.#show(last === undefined ? this.#scale.span : this.#sheet.views[0].span);
  }

  #part(selector: string): HTMLElement {
    return this.#run.querySelector(selector) as HTMLElement;
  }

  #listen(): void {
    const scroller = this.#scroller;
    // Drawing changes sizes, which must not happen while they are being reported.
    new ResizeObserver(() => requestAnimationFrame(() => this.#measure())).observe(scroller);
    scroller.addEventListener("scroll", () => this.#firstWanted() !== this.#firstDrawn && this.#drawRows());
    scroller.addEventListener("keydown", (event) => {
      const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : this.#actionFor(event);
      if (!action) return;
      event.preventDefault();
      action();
    });
    scroller.addEventListener("click", ({ target, clientY }) => {
      if (!(target instanceof Element) || !target.closest(".row")) return;
      this.#activate(Math.floor((clientY - this.#part(".lanes").getBoundingClientRect().top) / this.#rowHeight));
      this.#fold();
    });
    for (const button of this.#run.querySelectorAll<HTMLElement>(".zoom button")) {
      const { view, zoom } = button.dataset;
      button.addEventListener("click", () => (view ? this.#view(Number(view)) : this.#zoom(zoom === "in" ? 0.5 : 2)));
    }
    onDrag(
      scroller,
      () => this.#part(".axis .track").getBoundingClientRect(),
      (from, to) => this.#reframe(from, to),
    );
  }

  #actionFor({ key, shiftKey }: KeyboardEvent): (() => void) | undefined {
    const actions: Record<string, () => void> = {
      ArrowDown: () => this.#activate(this.#active + 1),
      ArrowUp: () => this.#activate(this.#active - 1),
      PageDown: () => this.#activate(this.#active + PAGE),
      PageUp: () => this.#activate(this.#active - PAGE),
      Home: () => this.#activate(0),
      End: () => this.#activate(Infinity),
      ArrowRight: () => (shiftKey ? this.#reframe(0.2, 1.2) : this.#fold(true)),
      ArrowLeft: () => (shiftKey ? this.#reframe(-0.2, 0.8) : this.#fold(false)),
      Enter: () => this.#fold(),
      " ": () => this.#fold(),
      "+": () => this.#zoom(0.5),
      "=": () => this.#zoom(0.5),
      "-": () => this.#zoom(2),
      1: () => this.#view(0),
      2: () => this.#view(1),
      3: () => this.#view(2),
    };
    return actions[key];
  }

  #activate(index: number): void {
    this.#active = Math.max(0, Math.min(this.#rows.length - 1, index));
    const row = this.#rows[this.#active];
    if (row) this.#part(".inspector").innerHTML = drawInspector(row.lane).text;
    this.#reveal(this.#active);
    this.#drawRows();
    this.#run.querySelector("[aria-selected]")?.scrollIntoView({ block: "nearest" });
  }

  /** Opens or closes the active row. Closing a child closes its parent. */
  #fold(wanted?: boolean): void {
    const row = this.#rows[this.#active];
    const lane = (wanted === false && row?.parent) || row?.lane;
    if (!lane?.children) return;
    if (wanted ?? !this.#open.has(lane)) this.#open.add(lane);
    else this.#open.delete(lane);
    this.#rows = rowsOf(this.#sheet.lanes, this.#open);
    this.#drawRows();
    this.#activate(this.#rows.findIndex((each) => each.lane === lane));
  }

  #reveal(index: number): void {
    const scroller = this.#scroller;
    const top = index * this.#rowHeight;
    const room = scroller.clientHeight - this.#part(".axis").offsetHeight;
    scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, top + this.#rowHeight - room));
  }

  #view(index: number): void {
    this.#show(this.#sheet.views[index]?.span ?? this.#scale.span);
  }

  /** Keeps the end of the active lane in its place, or else the signal, or else the middle. */
  #zoom(factor: number): void {
    const anchor = [this.#rows[this.#active]?.lane.span[1], 0].find((at) => at !== undefined && this.#scale.shows(at));
    const place = anchor === undefined ? 0.5 : this.#scale.percent(anchor) / 100;
    this.#reframe(place * (1 - factor), place + (1 - place) * factor);
  }

  /** Shows what lies between two fractions of the present view. */
  #reframe(from: number, to: number): void {
    const [start, end] = this.#scale.span;
    const length = (end - start) * (to - from);
    const first = start + (end - start) * from;
    if (length >= NARROWEST_MS && length <= WIDEST_MS) this.#show([first, first + length]);
  }

  #measure(): void {
    const { width } = this.#part(".axis .track").getBoundingClientRect();
    const rowHeight = Number.parseFloat(getComputedStyle(this.#scroller).getPropertyValue("--row"));
    if (width === this.#scale.width && rowHeight === this.#rowHeight) return;
    this.#rowHeight = rowHeight;
    this.#show(this.#scale.span, width);
  }

  #show(span: Span, width = this.#scale.width): void {
    this.#scale = new Scale(span, width);
    for (const [index, button] of this.#run.querySelectorAll("[data-view]").entries())
      button.setAttribute("aria-pressed", String(this.#sheet.views[index]?.span === span));
    this.#part(".axis").innerHTML = drawAxis(this.#sheet, this.#scale).text;
    this.#drawRows();
  }

  #firstWanted(): number {
    return Math.max(0, Math.floor(this.#scroller.scrollTop / this.#rowHeight / BLOCK) - 1) * BLOCK;
  }

  #drawRows(): void {
    const [lanes, drawn] = [this.#part(".lanes"), this.#part(".window")];
    lanes.style.height = `${this.#rows.length * this.#rowHeight}px`;
    const first = this.#firstWanted();
    const last = first + Math.ceil(this.#scroller.clientHeight / this.#rowHeight) + 3 * BLOCK;
    // A screen reader announces a row only when the id changes.
    const activeId = `${this.#run.id}:row:${this.#active}`;
    const rows = this.#rows.slice(first, last).map((row, offset) =>
      drawRow(row, this.#scale, {
        rule: this.#rule,
        activeId: first + offset === this.#active ? activeId : undefined,
      }),
    );
    drawn.innerHTML = markup`${drawGuides(this.#sheet, this.#scale)}${rows}`.text;
    drawn.style.top = `${first * this.#rowHeight}px`;
    this.#firstDrawn = first;
    if (this.#active >= first && this.#active < last) this.#scroller.setAttribute("aria-activedescendant", activeId);
    else this.#scroller.removeAttribute("aria-activedescendant");
  }
}

const timelines = new WeakMap<Element, Timeline>();

/** The timeline in a run's card, woken if this is its first use. */
export function timelineOf(run: Element): Timeline {
  const timeline = timelines.get(run) ?? new Timeline(run);
  timelines.set(run, timeline);
  return timeline;
}
