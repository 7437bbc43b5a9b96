const LEAST_PIXELS = 8;

/** Reports each sideways drag of a mouse as two fractions of a track's width, and shades it meanwhile. */
export function onDrag(area: HTMLElement, track: () => DOMRect, finish: (from: number, to: number) => void): void {
  area.addEventListener("pointerdown", (down) => {
    const { left, right, width } = track();
    if (down.pointerType !== "mouse" || down.button !== 0 || down.clientX < left || down.clientX > right) return;
    const edges = ({ clientX }: PointerEvent): [number, number] => [
      Math.max(left, Math.min(down.clientX, clientX)),
      Math.min(right, Math.max(down.clientX, clientX)),
    ];
    const brush = Object.assign(document.createElement("div"), { className: "brush" });
    const dragging = new AbortController();
    const { signal } = dragging;
    const move = (event: PointerEvent): void => {
      const [from, to] = edges(event);
      const { top, height } = area.getBoundingClientRect();
      Object.assign(brush.style, {
        left: `${from}px`,
        width: `${to - from}px`,
        top: `${top}px`,
        height: `${height}px`,
      });
      if (to - from >= LEAST_PIXELS) document.body.append(brush);
    };
    const end = (event: PointerEvent): void => {
      const [from, to] = edges(event);
      dragging.abort();
      brush.remove();
      if (event.type === "pointerup" && to - from >= LEAST_PIXELS) finish((from - left) / width, (to - left) / width);
    };
    addEventListener("pointermove", move, { signal });
    addEventListener("pointerup", end, { signal });
    addEventListener("pointercancel", end, { signal });
  });
}
