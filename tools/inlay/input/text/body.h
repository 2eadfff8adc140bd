/* SPDX-License-Identifier: GPL-2.0-only */
/* The part of a line after the indentation: a call, a closing brace or a comment. */
#ifndef INLAY_INPUT_TEXT_BODY_H
#define INLAY_INPUT_TEXT_BODY_H

#include "input/text/line.h"

/* Each returns whether the text is of its kind. */
bool text_body_parse(struct slice text, struct line_body *body);
bool text_site_scan(struct slice *text, struct line_site *site);
bool text_symbol_scan(struct slice *text, struct line_symbol *symbol);
/* The bits of enum trace_content that @body shows. */
unsigned int body_content(const struct line_body *body);

#endif
