// The figures in the tooltip of a plain picture: the twin of details.c.

/** The values of a frame. */
const [OWN_CALLS, FIRST_METRIC] = [0, 1];

/** @type {(func: Func) => Paint} */
function paintOf(func) {
	return (!inlined.checked && func.asHost) || /** @type {Paint} */ (func);
}

/** @type {(path: CachePath, counts: number[], prefix: string) => string[]} */
function divide({ name, levels }, counts, prefix) {
	const reaching = levels.map(({ metric }) => counts[metric]);
	if (reaching.every((count) => count <= 0)) return [];
	const served = reaching.map((count, i) => count - (reaching[i + 1] ?? 0));
	if (served.some((count) => count < 0))
		return [`${prefix}${name}: not divided, as more missed a level than reached it`];
	const parts = levels.map((level, i) => `${percent(served[i], reaching[0])} ${level.name}`);
	return [`${prefix}${name}: ${parts.join(", ")}`];
}

/** @type {(plain: Plain, frame: Frame) => string[]} */
function details({ reverse, weight, metrics, heats, caches }, frame) {
	const [self, total, whole] = [frame.self, frame.total, shown[0].total].map((values) =>
		values.slice(FIRST_METRIC),
	);
	const { kind } = frame.func,
		byCalls = metrics[weight].unit === "call";
	// Frames that merge lack what the file has left out of either.
	const floor = data.omitted && !inlined.checked && frame.parent ? " at least" : "";

	/** @type {(label: string, value: number, place?: number) => string} */
	function figure(label, value, place = weight) {
		const { unit } = metrics[place];
		const exact = unit === "ns" && value >= 1000 ? ` (${number(value)} ns)` : "";
		return `${label} ${amount(value, unit)}${exact}, ${percent(value, whole[place])}`;
	}

	/** @returns {string[]} */
	function weights() {
		const isAdded = kind === "inlined" || kind === "untraced";
		if (kind === "marker") return [figure(`total:${floor}`, total[weight])];
		if (byCalls)
			return [
				figure(
					(isAdded ? "under it:" : "with callees:") + floor,
					total[weight],
				),
			];
		if (isAdded && !metrics[weight].sampled)
			return [figure("total: at least", total[weight]), "self: not measured"];
		return [
			figure(`total:${floor}`, total[weight]),
			figure(`self:${floor}`, self[weight]),
		];
	}

	/** @returns {string[]} */
	function reversedWeights() {
		if (!frame.parent) return [figure("total:", total[weight])];
		const line = figure((byCalls ? "calls:" : "self:") + floor, total[weight]);
		if (!frame.parent.parent) return [line];
		return ["of the function in the first row, when reached this way:", line];
	}

	/** @returns {string[]} */
	function calls() {
		const count = frame.self[OWN_CALLS],
			line = `calls:${floor} ${number(count)}`;
		if (metrics[0].unit !== "call" || !frame.parent) return [];
		if (reverse) return count && !byCalls ? [line] : [];
		if (kind === "untraced") return ["calls: not counted"];
		if (kind === "marker" || !count) return [];
		return [kind === "inlined" ? `${line} seen to make traced calls` : line];
	}

	const sums = reverse ? [] : paintOf(frame.func).self;
	const lines = reverse ? reversedWeights() : weights();
	sums.forEach(
		(sum, i) => sum > 0 && lines.push(figure(heats[i].label, sum, heats[i].metric)),
	);
	lines.push(...calls());
	metrics.forEach(({ name, unit }, i) => {
		const own = reverse || kind === "marker" ? "" : `, self ${number(self[i])}`;
		if (unit === "event" && i !== weight)
			lines.push(`${name}:${floor} ${number(total[i])}${own}`);
	});
	for (const path of caches) {
		const first = path.levels[0].metric;
		lines.push(...divide(path, total, ""));
		if (!reverse && self[first] !== total[first])
			lines.push(...divide(path, self, "own "));
	}
	return lines;
}
