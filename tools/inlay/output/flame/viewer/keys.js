// The keyboard. Of all frames only the cursor takes the focus, so that Tab passes them in one step.

/** @type {(frame: Frame) => SVGElement | undefined} */
function elementOf(frame) {
	for (const [element, box] of drawn) {
		if (box.frame === frame) return element;
	}
}

/** @type {(frame: Frame, focus: boolean) => void} */
function placeCursor(frame, focus) {
	const before = canvas.querySelector("[tabindex]");
	cursor = elementOf(frame) ? frame : zoomed;
	const element = /** @type {SVGElement} */ (elementOf(cursor));
	setAttributes(element, { tabindex: 0, role: "button", "aria-label": describe(cursor) });
	if (focus) element.focus({ preventScroll: true });
	if (before !== element) before?.removeAttribute("tabindex");
}

/** Scrolls to the cursor, and shows its tooltip. */
function revealCursor() {
	const element = /** @type {SVGElement} */ (elementOf(cursor));
	const { top, bottom, left, right } = element.getBoundingClientRect();
	const hiddenAbove = Math.min(0, top - pinnedHeight() - layout.row);
	const hiddenBelow = Math.max(0, bottom + layout.row - innerHeight);
	scrollBy(
		right < 0 || left > innerWidth ? left - layout.margin : 0,
		hiddenAbove || hiddenBelow,
	);
	const box = element.getBoundingClientRect();
	showTooltip(cursor, Math.max(box.left, 0), box.top + box.height / 2);
}

/** @type {(frame: Frame | null | undefined) => void} */
function moveCursor(frame) {
	placeCursor(frame ?? cursor, true);
	revealCursor();
}

/** @type {(wanted: (box: Box) => boolean) => Frame[]} those that are drawn, the widest first */
function widest(wanted) {
	const boxes = [...drawn.values()].filter(wanted);
	return boxes.sort((a, b) => b.width - a.width).map(({ frame }) => frame);
}

/** @type {(key: string) => Frame | null | undefined} */
function neighbor(key) {
	if (key === (layout.inverted ? "ArrowUp" : "ArrowDown")) return cursor.parent;
	if (key === "ArrowUp" || key === "ArrowDown")
		return widest(({ frame }) => frame.parent === cursor)[0];
	const depth = ancestorsOf(cursor).length;
	const row = [...drawn.values()]
		.filter((box) => box.depth === depth)
		.map(({ frame }) => frame);
	return row[row.indexOf(cursor) + (key === "ArrowLeft" ? -1 : 1)];
}

/** @type {(step: number) => void} with 0, goes to the widest */
function goToMatch(step) {
	const matches = findMatches(),
		frames = widest(({ frame }) => matches.has(frame.func));
	const at = step ? frames.indexOf(cursor) : -1;
	if (frames.length)
		moveCursor(frames[at < 0 ? 0 : (at + step + frames.length) % frames.length]);
}

function startSearch() {
	search.focus({ preventScroll: true });
	search.select();
}

function stepOut() {
	const target = search.value ? zoomed : shown[0];
	search.value = "";
	search.blur();
	zoom(target);
}

/** @type {(event: KeyboardEvent) => (() => void) | undefined} */
function actionFor(event) {
	const { key } = event;
	// Alt and an arrow is the browser's Back.
	if (event.altKey) return undefined;
	if (event.ctrlKey || event.metaKey) return key === "f" ? startSearch : undefined;
	if (key === "Escape") return stepOut;
	if (event.target === search) return key === "Enter" ? () => goToMatch(0) : undefined;
	if (key === "/") return startSearch;
	if (key === "i") return () => inlined.click();
	if (key === "n" || key === "N") return () => goToMatch(key === "n" ? 1 : -1);
	if (!frameAt(event)) return undefined;
	if (key.startsWith("Arrow")) return () => moveCursor(neighbor(key));
	if (key !== "Enter" && key !== " ") return undefined;
	return () => {
		zoom(cursor);
		revealCursor();
	};
}

/** @type {(event: KeyboardEvent) => void} */
function pressKey(event) {
	const action = actionFor(event);
	if (!action) return;
	event.preventDefault();
	action();
}
