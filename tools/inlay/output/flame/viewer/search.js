// SPDX-License-Identifier: GPL-2.0-only
// Finds functions by name, and their share.

/** @returns {Set<Func>} */
function findMatches() {
	const text = search.value;
	if (!text) return new Set();
	// Names such as "[irq]" and "operator()" are meant as they stand.
	const isName = data.functions.some(({ name }) => name === text);
	const flags = text === text.toLowerCase() ? "i" : "";
	let pattern = new RegExp(text.replace(/[^\w\s]/g, "\\$&"), flags);
	try {
		pattern = isName ? pattern : new RegExp(text, flags);
	} catch (error) {
		if (!(error instanceof SyntaxError)) throw error;
	}
	const spanning = shown[0].func;
	return new Set(
		data.functions.filter((func) => func !== spanning && pattern.test(func.name)),
	);
}

/**
 * The share of `top` that lies in a matching frame. Nested matches count once.
 * @type {(top: Frame, matches: Set<Func>) => string}
 */
function matchedShare(top, matches) {
	const sums = top.total.map(() => 0),
		pending = [top];
	for (let frame; (frame = pending.pop());) {
		if (matches.has(frame.func)) add(sums, frame.total);
		else frame.children.forEach((child) => pending.push(child));
	}
	return mode.share(sums, top.total);
}

/** @type {(matches: Set<Func>) => string} */
function reportMatches(matches) {
	if (!search.value) return "";
	if (!shown.some(({ func }) => matches.has(func))) {
		if (matches.size) return "Only hidden inlined frames match";
		return data.omitted ? "No match, but thin frames are left out" : "No match";
	}
	const overall = `Matched: ${data.omitted ? "at least " : ""}${matchedShare(shown[0], matches)}`;
	return zoomed.parent ? `${overall} of all, ${matchedShare(zoomed, matches)} here` : overall;
}

function markMatches() {
	const matches = findMatches();
	for (const [element, { frame }] of drawn)
		element.classList.toggle("match", matches.has(frame.func));
	canvas.classList.toggle("searching", !!search.value);
	matched.textContent = reportMatches(matches);
}
