// SPDX-License-Identifier: GPL-2.0-only
// Builds the tree of frames from the data.

/** @type {(sums: number[], values: number[]) => void} */
function add(sums, values) {
	values.forEach((value, i) => (sums[i] += value));
}

/**
 * Without inlined frames, their callees move up, and merge with those of the same function.
 * @param {boolean} showInlined
 * @returns {{shown: Frame[], images: Frame[]}} parents first; and the frame of each node
 */
function buildTree(showInlined) {
	const frames = /** @type {Frame[]} */ ([]),
		images = /** @type {Frame[]} */ ([]);
	const stack = /** @type {Frame[]} */ ([]);
	/** @type {Map<Frame | null, Map<Func, Frame>>} */
	const known = new Map([[null, new Map()]]);

	for (const [depth, number, mark, inferred, ...values] of data.nodes) {
		const func = data.functions[number],
			parent = depth ? stack[depth - 1] : null;
		const self = values.slice(0, values.length / 2),
			total = values.slice(self.length);
		let frame = known.get(parent)?.get(func);
		if (parent && func.kind === "inlined" && !showInlined) {
			frame = parent;
			// A plain picture's calls stay behind: they were the inlined function's.
			if (data.plain) self[OWN_CALLS] = 0;
			add(frame.self, self);
		} else if (frame) {
			add(frame.self, self);
			add(frame.total, total);
			frame.mark = frame.mark === mark ? mark : 0;
		} else {
			frame = {
				func,
				parent,
				children: [],
				mark,
				inferred: !!inferred,
				self,
				total,
			};
			known.get(parent)?.set(func, frame);
			known.set(frame, new Map());
			parent?.children.push(frame);
			frames.push(frame);
		}
		images.push((stack[depth] = frame));
	}
	for (const { children } of showInlined ? [] : frames)
		children.sort(
			({ func: a }, { func: b }) => +(a.name > b.name) - +(a.name < b.name),
		);
	return { shown: frames, images };
}

/** @type {(frame: Frame) => Frame[]} the top first */
function ancestorsOf(frame) {
	const ancestors = [];
	for (let above = frame.parent; above; above = above.parent) ancestors.push(above);
	return ancestors.reverse();
}
