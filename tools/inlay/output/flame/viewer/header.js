// The file's header is laid out for one width. This one is HTML, and wraps at any.

/** @type {(group: Element) => HTMLElement} */
function paragraphFrom(group) {
	const lines = [...group.children];
	const className = lines[0]?.getAttribute("class") ?? "";
	return html("div", { className }, ...lines.map((line) => line.textContent ?? ""));
}

/** @type {(key: Element) => HTMLElement} */
function keyFrom(key) {
	const swatch = key.querySelector("g"),
		rect = swatch?.querySelector("rect");
	const item = html("span", { className: "key" }, key.lastChild?.textContent ?? "");
	if (swatch && rect) {
		const box = ["x", "y", "width", "height"].map(
			(name) => rect.getAttribute(name) ?? "",
		);
		item.prepend(
			shape(
				"svg",
				{ viewBox: box.join(" "), width: box[2], height: box[3] },
				swatch,
			),
		);
	}
	return item;
}

/** @type {(group: Element) => HTMLElement} */
function legendFrom(group) {
	const legend = html("div", { className: "keys" }, ...[...group.children].map(keyFrom));
	if (group.id) legend.id = group.id;
	else legend.dataset.name = group.getAttribute("data-name") ?? "";
	return legend;
}

/** @type {(controls: HTMLElement) => HTMLElement} */
function rebuildHeader(controls) {
	/** @type {(selector: string) => Element[]} */
	const all = (selector) => [...header.querySelectorAll(selector)];
	const sheet = html(
		"div",
		{ id: "sheet" },
		...all(".paragraph").map(paragraphFrom),
		html("div", { id: "legends" }, ...all(".legend").map(legendFrom)),
		...all("#kinds").map(legendFrom),
		controls,
	);
	header.replaceChildren(shape("foreignObject", {}, sheet));
	return sheet;
}

/** @type {(width: number, legend: string) => void} */
function drawHeader(width, legend) {
	const box = /** @type {Element} */ (sheet.parentElement);
	for (const element of sheet.querySelectorAll("#legends > *"))
		element.classList.toggle("current", element.getAttribute("data-name") === legend);
	reset.disabled = !zoomed.parent;
	setAttributes(box, { width });
	setAttributes(box, { height: sheet.offsetHeight });
}

/** @returns {number} how much of the header stays in the window: in a low one, only the controls */
function pinnedHeight() {
	const height = sheet.offsetHeight;
	if (height < innerHeight / 3) return height;
	return sheet.getBoundingClientRect().bottom - controls.getBoundingClientRect().top;
}

function pinHeader() {
	const y = Math.max(0, scrollY - sheet.offsetHeight + pinnedHeight());
	setAttributes(header, { transform: `translate(0 ${y})` });
}
