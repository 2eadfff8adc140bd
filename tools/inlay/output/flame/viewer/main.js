// SPDX-License-Identifier: GPL-2.0-only
// The controls, and the state that they change.

/** @type {(event: Event) => Frame | undefined} */
function frameAt({ target }) {
	const group = target instanceof Element && target.closest(".frame");
	return group ? drawn.get(group) : undefined;
}

/** @type {(frame: Frame | undefined) => void} */
function zoom(frame) {
	if (frame) {
		zoomed = frame;
		draw();
	}
}

function toggleInlined() {
	const node = images.indexOf(zoomed);
	({ shown, images } = buildTree(inlined.checked));
	zoom(images[node]);
	showBase();
}

/** Scrolls to where the stacks start. */
function showBase() {
	scrollTo(scrollX, layout.inverted ? 0 : svg.height.baseVal.value);
}

/** @type {(event: MouseEvent) => void} */
function showTooltip(event) {
	const frame = frameAt(event),
		gap = layout.row;
	tooltip.hidden = !frame;
	if (!frame) return;
	tooltip.textContent = describe(frame);
	const paper = svg.getBoundingClientRect();
	const right = Math.min(paper.right, innerWidth) - layout.margin;
	const x = Math.max(0, Math.min(event.clientX + gap, right - tooltip.offsetWidth));
	let y = event.clientY + gap;
	if (y + tooltip.offsetHeight > Math.min(paper.bottom, innerHeight))
		y = Math.max(0, event.clientY - gap - tooltip.offsetHeight);
	tooltip.style.left = `${x - paper.left}px`;
	tooltip.style.top = `${y - paper.top}px`;
}

/** @type {(event: KeyboardEvent) => void} */
function pressKey(event) {
	const typing = event.target === search,
		chord = event.ctrlKey || event.metaKey;
	if (chord ? event.key === "f" : event.key === "/" && !typing) {
		search.focus({ preventScroll: true });
		search.select();
	} else if (event.key === "Escape") {
		const target = search.value ? zoomed : shown[0];
		search.value = "";
		search.blur();
		zoom(target);
	} else if (event.key === "i" && !typing && !chord) {
		inlined.click();
	} else {
		return;
	}
	event.preventDefault();
}

let { shown, images } = buildTree(true);
let zoomed = shown[0];
/** @type {Map<Element, Frame>} */
const drawn = new Map();
const mode = data.diff
	? diffMode(data.diff)
	: plainMode(/** @type {NonNullable<Data["plain"]>} */ (data.plain));

const search = html("input", {
	id: "search",
	type: "search",
	placeholder: "Search (regular expression)",
	title: "Keys: / or Ctrl-F to search, Esc to clear",
	oninput: markMatches,
});
const inlined = html("input", {
	id: "show-inlined",
	type: "checkbox",
	checked: true,
	disabled: !data.functions.some(({ kind }) => kind === "inlined"),
	onchange: toggleInlined,
});
const reset = html(
	"button",
	{ id: "reset", title: "Key: Esc", onclick: () => zoom(shown[0]) },
	"Reset zoom",
);
const matched = html("span", { id: "matched" });
const toggle = html("label", { title: "Key: i" }, inlined, "Inlined frames");
const controls = html("div", { id: "controls" }, reset, toggle, ...mode.controls, search, matched);
const controlsBox = shape("foreignObject", { y: layout.header }, controls);
const backdrop = shape("rect", { width: "100%", fill: "#fff" });
const tooltip = html("div", { id: "tooltip", hidden: true });

header.prepend(backdrop);
header.append(controlsBox);
svg.append(shape("foreignObject", { id: "overlay", width: "100%", height: "100%" }, tooltip));
svg.classList.add("scripted");
document.title = data.title;

canvas.addEventListener("click", (event) => zoom(frameAt(event)));
svg.addEventListener("mousemove", showTooltip);
svg.addEventListener("mouseleave", () => (tooltip.hidden = true));
addEventListener("keydown", pressKey);
addEventListener("resize", () => draw());
addEventListener("scroll", () => header.setAttribute("transform", `translate(0 ${scrollY})`));
draw();
showBase();
