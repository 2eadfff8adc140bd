// SPDX-License-Identifier: GPL-2.0-only
// The controls, and the state that they change.

/** @type {(event: Event) => Frame | undefined} */
function frameAt({ target }) {
	const group = target instanceof Element && target.closest(".frame");
	return group instanceof SVGElement ? drawn.get(group)?.frame : undefined;
}

/** @type {(frame: Frame) => void} */
function zoom(frame) {
	zoomed = frame;
	notice.textContent = "";
	draw();
	saveView();
}

/** @type {(event: Event) => void} */
function clickFrame(event) {
	const frame = frameAt(event);
	if (!frame) return;
	placeCursor(frame, true);
	zoom(frame);
}

function toggleInlined() {
	const places = [zoomed, cursor].map((frame) => images.indexOf(frame));
	({ shown, images } = buildTree(inlined.checked));
	cursor = images[places[1]];
	zoom(images[places[0]]);
	showBase();
}

/** Scrolls to where the stacks start. */
function showBase() {
	scrollTo(scrollX, layout.inverted ? 0 : svg.height.baseVal.value);
}

/** @type {(frame: Frame | undefined, clientX: number, clientY: number) => void} */
function showTooltip(frame, clientX, clientY) {
	const gap = layout.row;
	tooltip.hidden = !frame;
	if (!frame) return;
	tooltip.textContent = describe(frame);
	const paper = svg.getBoundingClientRect();
	const right = Math.min(paper.right, innerWidth) - layout.margin;
	const x = Math.max(0, Math.min(clientX + gap, right - tooltip.offsetWidth));
	let y = clientY + gap;
	if (y + tooltip.offsetHeight > Math.min(paper.bottom, innerHeight))
		y = Math.max(0, clientY - gap - tooltip.offsetHeight);
	tooltip.style.left = `${x - paper.left}px`;
	tooltip.style.top = `${y - paper.top}px`;
}

/** @type {{shown: Frame[], images: Frame[]}} */
let { shown, images } = { shown: [], images: [] };
/** @type {Frame} */
let zoomed;
/** @type {Frame} the frame that the keyboard is at */
let cursor;
/** @type {Map<SVGElement, Box>} */
const drawn = new Map();
const mode = data.diff ? diffMode(data.diff) : plainMode(/** @type {Plain} */ (data.plain));

const search = html("input", {
	id: "search",
	type: "search",
	placeholder: "Search (regular expression)",
	title: "Keys: / or Ctrl-F to search, Enter and n to go to a match, Esc to clear",
	oninput() {
		markMatches();
		saveView(true);
	},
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
const matched = html("span", { id: "matched", role: "status" });
const toggle = html("label", { title: "Key: i" }, inlined, "Inlined frames");
const notice = html("div", { id: "notice", className: "warning" });
const colors = html("label", {}, "Colour by", ...mode.menus);
const controls = html("div", { id: "controls" }, reset, toggle, colors, search, matched, notice);
const sheet = rebuildHeader(controls);
const tooltip = html("div", { id: "tooltip", hidden: true });

svg.append(shape("foreignObject", { id: "overlay", width: "100%", height: "100%" }, tooltip));
svg.classList.add("scripted");
document.title = data.title;

canvas.addEventListener("click", clickFrame);
svg.addEventListener("mousemove", (event) =>
	showTooltip(frameAt(event), event.clientX, event.clientY),
);
svg.addEventListener("mouseleave", () => (tooltip.hidden = true));
addEventListener("keydown", pressKey);
addEventListener("resize", () => draw());
addEventListener("scroll", pinHeader);
addEventListener("popstate", loadView);
addEventListener("focusout", () => (tooltip.hidden = true));
addEventListener("keyup", (event) => event.key === "Tab" && frameAt(event) && revealCursor());
history.scrollRestoration = "manual";
loadView();
