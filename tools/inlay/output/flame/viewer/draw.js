// SPDX-License-Identifier: GPL-2.0-only
// Draws the frames anew, in place of those in the file.

const SCROLLBAR = 16;
const TOOLTIP_ROOM = 180;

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

/** @type {(box: Box, y: number) => Element} */
function drawBox({ frame, x, width, above }, y) {
	const kind = frame.func.kind,
		text = label(frame, width);
	const rect = {
		x: x.toFixed(2),
		y,
		width: (width - Math.min(width / 4, 1)).toFixed(2),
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
				{ x: (x + layout.padding).toFixed(2), y: y + layout.row - 5 },
				text,
			),
		);
	return group;
}

/** @type {(width: number) => number} returns the header's height */
function drawHeader(width) {
	const legend = mode.prepare(shown);
	for (const element of header.querySelectorAll(".legend"))
		element.setAttribute(
			"display",
			element.getAttribute("data-name") === legend ? "inline" : "none",
		);
	reset.disabled = !zoomed.parent;
	setAttributes(controlsBox, { width });
	setAttributes(controlsBox, { height: controls.offsetHeight });
	setAttributes(backdrop, { height: layout.header + controls.offsetHeight });
	return layout.header + controls.offsetHeight;
}

/** Draws all, and scrolls so that the frame zoomed to stays in its place in the window. */
function draw() {
	const width = layout.grows ? Math.max(layout.width, innerWidth - SCROLLBAR) : layout.width;
	const before = topOf(zoomed);
	const top = drawHeader(width) + layout.margin / 2;
	if (!mode.weight(zoomed)) zoomed = shown[0];

	const boxes = layOut(width - 2 * layout.margin),
		drawing = document.createDocumentFragment();
	const rows = boxes.reduce((most, box) => Math.max(most, box.depth + 1), 0);
	const height = top + rows * layout.row + layout.margin;
	drawn.clear();
	for (const box of boxes) {
		const row = layout.inverted ? box.depth : rows - 1 - box.depth;
		drawn.set(drawing.appendChild(drawBox(box, top + row * layout.row)), box.frame);
	}
	canvas.replaceChildren(drawing);
	markMatches();
	// At least the window's height, so that a tooltip has room.
	const paper = Math.max(height, Math.min(innerHeight - SCROLLBAR, height + TOOLTIP_ROOM));
	setAttributes(svg, { width, height: paper, viewBox: `0 0 ${width} ${paper}` });
	tooltip.hidden = true;
	scrollBy(0, topOf(zoomed) - before || 0);
}

/** @type {(wanted: Frame) => number} where a frame is in the window; NaN if it is not drawn */
function topOf(wanted) {
	for (const [element, frame] of drawn) {
		if (frame === wanted) return element.getBoundingClientRect().top;
	}
	return NaN;
}
