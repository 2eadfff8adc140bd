// Keeps the view in the fragment of the page's address: "#zoom=cat;vfs_read&search=lock".
// A frame is given by names, so a link still works when the picture is made anew.

/** Whether the last change was to the search. Its letters share one entry of the history. */
let wasTyping = false;

/** @type {(text: string) => string} a link may have been cut in the middle of an escape */
function decode(text) {
	try {
		return decodeURIComponent(text);
	} catch {
		return text;
	}
}

/** @type {(text: string) => string} also what ends a link in a mail or in Markdown */
function encode(text) {
	const whole = text.replace(/\p{Surrogate}/gu, "\ufffd");
	return encodeURIComponent(whole).replace(
		/[()'*!]/g,
		(character) => `%${character.charCodeAt(0).toString(16)}`,
	);
}

/** @type {(parent: Frame, name: string) => Frame[]} */
function childrenNamed(parent, name) {
	return parent.children.filter(({ func }) => func.name === name);
}

/** @type {(frame: Frame) => string} the second sibling of a name is "name:2" */
function stepTo(frame) {
	const { name } = frame.func;
	const place = childrenNamed(/** @type {Frame} */ (frame.parent), name).indexOf(frame);
	return encode(name) + (place ? `:${place + 1}` : "");
}

/** @type {(path: string) => {frame: Frame, missing?: string}} as far as the path leads */
function follow(path) {
	let frame = shown[0];
	for (const step of path ? path.split(";") : []) {
		const [name, place = "1"] = step.split(":");
		const next = childrenNamed(frame, decode(name))[Number(place) - 1];
		if (!next || !mode.weight(next)) return { frame, missing: decode(name) };
		frame = next;
	}
	return { frame };
}

/** @returns {string} only what differs from how the picture opens */
function viewAsFragment() {
	const fields = [
		["zoom", [...ancestorsOf(zoomed), zoomed].slice(1).map(stepTo).join(";")],
		["search", encode(search.value)],
		["inlined", inlined.checked ? "" : "hide"],
		...mode.menus.map(({ id, value, dataset }) => [
			id,
			value === dataset.start ? "" : value,
		]),
	];
	return fields
		.filter(([, value]) => value)
		.map((field) => field.join("="))
		.join("&");
}

/** @type {(isTyping?: boolean) => void} */
function saveView(isTyping = false) {
	const address = new URL(location.href);
	address.hash = viewAsFragment();
	if (address.hash === location.hash) return;
	history[isTyping && wasTyping ? "replaceState" : "pushState"](null, "", address);
	wasTyping = isTyping;
}

function loadView() {
	const fields = new Map();
	for (const [, name, value] of location.hash.matchAll(/[#&](\w+)=([^&]*)/g))
		fields.set(name, value);

	search.value = decode(fields.get("search") ?? "");
	inlined.checked = inlined.disabled || fields.get("inlined") !== "hide";
	for (const menu of mode.menus) {
		menu.value = fields.get(menu.id) ?? "";
		if (menu.selectedIndex < 0) menu.value = menu.dataset.start ?? "";
	}
	({ shown, images } = buildTree(inlined.checked));
	mode.prepare(shown);
	const { frame, missing } = follow(fields.get("zoom") ?? "");
	notice.textContent =
		missing === undefined ? "" : `The link's frame ${missing} is not in this picture.`;
	cursor = zoomed = frame;
	wasTyping = false;
	draw();
	showBase();
}
