// SPDX-License-Identifier: GPL-2.0-only
// Makes elements. Text from the trace only ever becomes a text node.

/** @type {(element: Element, attributes: Record<string, string | number>) => void} */
function setAttributes(element, attributes) {
	for (const [name, value] of Object.entries(attributes))
		element.setAttribute(name, String(value));
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function shape(tag, attributes, ...children) {
	const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
	setAttributes(element, attributes);
	element.append(...children);
	return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
function html(tag, properties, ...children) {
	const element = document.createElementNS("http://www.w3.org/1999/xhtml", tag);
	element.append(...children);
	return /** @type {HTMLElementTagNameMap[Tag]} */ (Object.assign(element, properties));
}

/** @type {(id: string, options: string[], value: string) => HTMLSelectElement} */
function menu(id, options, value) {
	const items = options.map((option) => html("option", {}, option));
	const select = html("select", { id, value, onchange: () => zoom(zoomed) }, ...items);
	select.dataset.start = value;
	return select;
}
