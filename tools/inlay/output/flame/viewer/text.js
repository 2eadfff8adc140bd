// SPDX-License-Identifier: GPL-2.0-only
// Labels and tooltips, as text.c and svg.c write them.

/** @type {(value: number, decimals: number) => string} as printf(), which rounds a tie to even */
function fixed(value, decimals) {
	const isTie = Math.abs(value * 2 ** (decimals + 1)) % 2 === 1,
		scale = 10 ** decimals;
	return (isTie ? (2 * Math.round((value * scale) / 2)) / scale : value).toFixed(decimals);
}

/** @type {(value: number) => string} */
function number(value) {
	const [whole, fraction] = fixed(value, 3).split(".");
	const text = whole.replace(/\B(?=(\d{3})+$)/g, ",") + `.${fraction}`.replace(/\.?0*$/, "");
	return text === "-0" ? "0" : text;
}

/** @type {(value: number, unit: string) => string} */
function amount(value, unit) {
	if (unit !== "ns") return `${number(value)} ${unit}${Math.abs(value) === 1 ? "" : "s"}`;
	const units = ["ns", "us", "ms", "s"];
	let scale = 0;
	for (; Math.abs(value) >= 999.5 && scale < units.length - 1; scale++) value /= 1000;
	if (!scale && Math.abs(value) <= 0.5) return "0 ns";
	const decimals = !scale || Math.abs(value) >= 99.95 ? 0 : Math.abs(value) >= 9.995 ? 1 : 2;
	return `${fixed(value, decimals)} ${units[scale]}`;
}

/** @type {(part: number, whole: number) => string} */
function percent(part, whole) {
	const value = whole > 0 ? 100 * (part / whole) : 0;
	return `${fixed(value, value > 0 && value < 0.01 ? 1 - Math.floor(Math.log10(value)) : 2)}%`;
}

/** @type {(text: string, columns: number) => string} */
function fit(text, columns) {
	let length = 0;
	for (const character of text) {
		columns -= character >= "\u3000" ? 2 : 1;
		if (columns < 0) break;
		length += character.length;
	}
	return text.slice(0, length);
}

/** @type {(frame: Frame, width: number) => string} */
function label(frame, width) {
	const name = frame.func.name,
		sign = data.marks[frame.mark].sign;
	const columns = Math.floor((width - layout.padding - 1) / layout.character) - sign.length;
	if (columns < (sign ? 0 : 3)) return "";
	if (!columns) return sign;
	return sign + (fit(name, columns) === name ? name : `${fit(name, columns - 1)}…`);
}

/** @type {(frame: Frame) => string} */
function describe(frame) {
	const { name, module, kind, file, line } = frame.func;
	const lines = [module ? `${name} [${module}]` : name];
	if (kind === "inlined") lines.push(frame.inferred ? "inlined, inferred" : "inlined");
	else if (kind !== "marker")
		lines.push(kind === "untraced" ? "not inlined, untraced" : "not inlined");
	if (frame.mark) lines.push(`change: ${data.marks[frame.mark].words}`);
	if (file) lines.push(line ? `${file}:${line}` : file);
	return lines.concat(mode.describe(frame)).join("\n");
}
