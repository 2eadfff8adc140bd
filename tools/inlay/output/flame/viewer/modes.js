// SPDX-License-Identifier: GPL-2.0-only
// The two kinds of picture: the twins of flame.c and diff/svg.c.

/** @type {(plain: Plain) => Mode} */
function plainMode(plain) {
	const colorings = ["origin", "function", "bottleneck", "weight"];
	const coloring = menu(
		"coloring",
		colorings.slice(0, 2 + plain.heats.length),
		plain.coloring,
	);
	const weight = FIRST_METRIC + plain.weight;

	return {
		menus: [coloring],
		prepare: () => coloring.value,
		weight: (frame) => frame.total[weight],
		fill: (frame) => paintOf(frame.func).colors[coloring.selectedIndex],
		share: (part, whole) => percent(part[weight], whole[weight]),
		describe: (frame) => details(plain, frame),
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
		if (base > 0) remarks.push(`${plus}${fixed((100 * change) / base, 1)}%`);
		if (isJudged && !values[first + SHIFT]) remarks.push("within the noise");
		return [change ? `${sides} (${remarks.join(", ")})` : sides];
	}

	return {
		menus: hasBoth ? [scope, measure] : [scope],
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
