// SPDX-License-Identifier: GPL-2.0-only
// What data.c wrote. The build joins the scripts in this directory, this one first.
"use strict";

/**
 * @typedef {object} Func
 * @property {string} name
 * @property {"traced" | "inlined" | "untraced" | "marker"} kind
 * @property {string} [module]
 * @property {string} [file]
 * @property {number} [line]
 * @property {string[]} [colors] this and `self` are its Paint in a plain picture
 * @property {number[]} [self]
 * @property {Paint} [asHost] while inlined frames are hidden, if that differs
 *
 * @typedef {object} Paint
 * @property {string[]} colors one for each colouring
 * @property {number[]} self in all stacks; one for each heat
 *
 * @typedef {{name: string, levels: {name: string, metric: number}[]}} CachePath
 *
 * @typedef {object} Plain
 * @property {string} coloring
 * @property {boolean} reverse
 * @property {number} weight the place of the metric that gives the widths
 * @property {{name: string, unit: string, sampled: boolean}[]} metrics
 * @property {{label: string, metric: number}[]} heats the colourings by a self value
 * @property {CachePath[]} caches
 *
 * @typedef {object} Data
 * @property {string} title
 * @property {string} unit
 * @property {number} omitted frames that are too thin to be in the file
 * @property {{width: number, fits: boolean, inverted: boolean, margin: number,
 *	row: number, padding: number, character: number, thinnest: number, patterned: number}} layout
 * @property {{sign: string, words: string}[]} marks
 * @property {Plain} [plain]
 * @property {{scope: string, measure: string, verdict: string, shades: string[]}} [diff]
 * @property {Func[]} functions
 * @property {number[][]} nodes depth first: depth, function, mark, inferred, selfs, totals
 *
 * @typedef {object} Frame
 * @property {Func} func
 * @property {Frame | null} parent
 * @property {Frame[]} children
 * @property {number} mark
 * @property {boolean} inferred
 * @property {number[]} self
 * @property {number[]} total
 *
 * @typedef {object} Mode what sets a plain and a differential picture apart
 * @property {HTMLSelectElement[]} menus
 * @property {(frames: Frame[]) => string} prepare before drawing; returns the legend's name
 * @property {(frame: Frame) => number} weight
 * @property {(frame: Frame) => string} fill
 * @property {(frame: Frame) => string[]} describe
 * @property {(part: number[], whole: number[]) => string} share
 */

const svg = /** @type {SVGSVGElement} */ (document.querySelector("svg"));
const header = /** @type {Element} */ (document.getElementById("header"));
const canvas = /** @type {Element} */ (document.getElementById("frames"));
/** @type {Data} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
const layout = data.layout;
