// SPDX-License-Identifier: GPL-2.0-only
// Draws the frames anew, in place of those in the file.

const SCROLLBAR = 16;
const TOOLTIP_ROOM = 260;
const NARROWEST = 200;

/** @typedef {{frame: Frame, depth: number, x: number, width: number, above?: boolean}} Box */

/** @type {(span: number) => Box[]} */
function layOut(span) {
	const ancestors = ancestorsOf(zoomed),
		x = layout.margin;
	const pixels = span / (mode.weight(zoomed) || Infinity);
	/** @type {Box[]} */
	const boxes = ancestors.map((frame, depth) => ({
		frame,
		depth,
		x,
		width: span,
		above: true,
	}));
	const pending = [{ frame: zoomed, depth: ancestors.length, x, width: span }];

	for (let box; (box = pending.pop());) {
		let left = box.x;
		const children = [];
		boxes.push(box);
		for (const frame of box.frame.children) {
			const width = mode.weight(frame) * pixels;
			if (width > 0 && width >= layout.thinnest)
				children.push({ frame, depth: box.depth + 1, x: left, width });
			left += width;
		}
		children.reverse().forEach((child) => pending.push(child));
	}
	return boxes;
}

/** @type {(box: Box, y: number) => SVGElement} */
function drawBox({ frame, x, width, above }, y) {
	const kind = frame.func.kind,
		text = label(frame, width);
	const rect = {
		x: fixed(x, 2),
		y,
		width: fixed(width - Math.min(width / 4, 1), 2),
		height: layout.row - 1,
	};
	const group = shape(
		"g",
		{ class: "frame" },
		shape("rect", { ...rect, fill: mode.fill(frame) }),
	);

	group.classList.toggle("inlined", kind === "inlined");
	group.classList.toggle("marked", frame.mark > 0);
	group.classList.toggle("ancestor", !!above);
	if ((kind === "inlined" || kind === "untraced") && width >= layout.patterned)
		group.append(
			shape("rect", {
				...rect,
				fill: `url(#${frame.inferred ? "inferred" : kind})`,
			}),
		);
	if (text)
		group.append(
			shape(
				"text",
				{ x: fixed(x + layout.padding, 2), y: y + layout.row - 5 },
				text,
			),
		);
	return group;
}

/** @returns {number} */
function chooseWidth() {
	if (!layout.fits) return layout.width;
	// An <object> may take its size from the picture, and the two would then shrink each other.
	if (parent !== window && innerWidth === svg.width.baseVal.value) return innerWidth;
	return Math.max(NARROWEST, innerWidth - SCROLLBAR);
}

/** Draws all, and scrolls so that the frame zoomed to stays in its place in the window. */
function draw() {
	const width = chooseWidth(),
		legend = mode.prepare(shown);
	const before = topOf(zoomed),
		hadFocus = canvas.contains(document.activeElement);
	if (!mode.weight(zoomed)) zoomed = shown[0];
	drawHeader(width, legend);
	const top = sheet.offsetHeight + layout.margin / 2;

	const boxes = layOut(width - 2 * layout.margin),
		drawing = document.createDocumentFragment();
	const rows = boxes.reduce((most, box) => Math.max(most, box.depth + 1), 0);
	const height = top + rows * layout.row + layout.margin;
	drawn.clear();
	for (const box of boxes) {
		const row = layout.inverted ? box.depth : rows - 1 - box.depth;
		drawn.set(drawing.appendChild(drawBox(box, top + row * layout.row)), box);
	}
	canvas.replaceChildren(drawing);
	markMatches();
	placeCursor(cursor, hadFocus);
	// At least the window's height, so that a tooltip has room.
	const paper = Math.max(height, Math.min(innerHeight - SCROLLBAR, height + TOOLTIP_ROOM));
	setAttributes(svg, { width, height: paper, viewBox: `0 0 ${width} ${paper}` });
	tooltip.hidden = true;
	scrollBy(0, topOf(zoomed) - before || 0);
	pinHeader();
}

/** @type {(wanted: Frame) => number} where a frame is in the window; NaN if it is not drawn */
function topOf(wanted) {
	return elementOf(wanted)?.getBoundingClientRect().top ?? NaN;
}
