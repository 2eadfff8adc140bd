// SPDX-License-Identifier: GPL-2.0-only
// The two kinds of picture: the twins of flame.c and flame_diff.c.

/** @type {(start: NonNullable<Data["plain"]>) => Mode} */
function plainMode(start) {
	const [WEIGHT, CALLS] = [0, 1];
	const coloring = menu("coloring", ["origin", "function", "bottleneck"], start.coloring);
	let column = 0;

	/** @type {(weight: number) => string} */
	function weigh(weight) {
		const exact =
			data.unit === "ns" && weight >= 1000
				? ` (${grouped.format(weight)} ns)`
				: "";
		return `${amount(weight, data.unit)}${exact}, ${percent(weight, shown[0].total[WEIGHT])}`;
	}

	return {
		controls: [html("label", {}, "Colour by", coloring)],
		prepare() {
			column = coloring.selectedIndex;
			return coloring.value;
		},
		weight: (frame) => frame.total[WEIGHT],
		fill: (frame) => frame.func.colors?.[column] ?? "",
		share: (part, whole) => percent(part[WEIGHT], whole[WEIGHT]),
		describe({ func, self, total }) {
			const isSum =
				data.unit === "ns" && ["inlined", "untraced"].includes(func.kind);
			const lines = [`total: ${isSum ? "at least " : ""}${weigh(total[WEIGHT])}`];
			if (func.kind === "marker") return lines;
			if (!start.reverse)
				lines.push(`self: ${isSum ? "not measured" : weigh(self[WEIGHT])}`);
			if (func.share) lines.push(`self in all stacks: ${percent(func.share, 1)}`);
			if (self[CALLS]) lines.push(`calls: ${grouped.format(self[CALLS])}`);
			return lines;
		},
	};
}

/** @type {(start: NonNullable<Data["diff"]>) => Mode} */
function diffMode(start) {
	const [WIDTH, BASE, NEW, SHIFT] = [0, 1, 2, 3],
		[TIME, CALLS] = [0, 4];
	const hasBoth = data.unit === "ns" && start.measure === "time",
		steps = (start.shades.length - 1) / 2;
	const scope = menu("scope", ["self", "total"], start.scope);
	const measure = menu("measure", ["time", "calls"], start.measure);
	let at = TIME,
		byTotal = false,
		most = 0;

	/** @type {(frame: Frame) => number} */
	const shift = (frame) => (byTotal ? frame.total : frame.self)[at + SHIFT];

	/** @type {(values: number[], first: number) => boolean} */
	const isEmpty = (values, first) => !values[first + BASE] && !values[first + NEW];

	/** @type {(label: string, values: number[], first: number, unit: string, isJudged: boolean) => string[]} */
	function compare(label, values, first, unit, isJudged) {
		if (isEmpty(values, first)) return [];
		const base = values[first + BASE],
			change = values[first + NEW] - base;
		const sides = `${label}: ${amount(base, unit)} → ${amount(values[first + NEW], unit)}`;
		const plus = change > 0 ? "+" : "",
			remarks = [plus + amount(change, unit)];
		if (base > 0) remarks.push(`${plus}${((100 * change) / base).toFixed(1)}%`);
		if (isJudged && !values[first + SHIFT]) remarks.push("within the noise");
		return [change ? `${sides} (${remarks.join(", ")})` : sides];
	}

	return {
		controls: [html("label", {}, "Colour by", scope, hasBoth ? measure : "")],
		prepare(all) {
			at = measure.value === "calls" ? CALLS : TIME;
			byTotal = scope.value === "total";
			most = all.reduce(
				(sofar, frame) => Math.max(sofar, Math.abs(shift(frame))),
				0,
			);
			return `${scope.value} ${measure.value}`;
		},
		weight: (frame) => frame.total[at + WIDTH],
		fill(frame) {
			let step = steps;
			for (
				let limit = most / 3;
				step && Math.abs(shift(frame)) <= limit;
				limit /= 3
			)
				step--;
			return start.shades[steps + Math.sign(shift(frame)) * step];
		},
		share: (part, whole) =>
			[BASE, NEW]
				.map((side) => percent(part[at + side], whole[at + side]))
				.join(" → "),
		describe({ parent, mark, self, total }) {
			const isHidden =
				data.marks[mark].words.endsWith("inlined") &&
				isEmpty(self, TIME) &&
				isEmpty(self, CALLS);
			return [
				...(parent ? [] : [start.verdict]),
				...compare("total", total, TIME, data.unit, !!parent),
				...compare("self", self, TIME, data.unit, true),
				...(isHidden ? ["self: counted in its caller"] : []),
				...compare("called", self, CALLS, "time", true),
				...compare("with callees", total, CALLS, "call", !!parent),
			];
		},
	};
}
