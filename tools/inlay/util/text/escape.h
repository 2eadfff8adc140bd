/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeps untrusted text text. Control characters, characters that reorder a line, and bytes that
 * are not UTF-8 are all spelled \xNN, so every result is valid UTF-8.
 */
#ifndef INLAY_UTIL_TEXT_ESCAPE_H
#define INLAY_UTIL_TEXT_ESCAPE_H

#include <stdbool.h>

#include "util/io/writer.h"

/* Tabs stay. */
void escape_terminal(struct writer *out, const char *text, size_t len);
/* A JSON string, with its quotes. Safe inside a script element and a CDATA section. */
void escape_json(struct writer *out, const char *text);
/* The same for a line of source code, whose tabs stay tabs. */
void escape_json_source(struct writer *out, const char *text);
/* For element content and for attribute values in either kind of quotes. */
void escape_xml(struct writer *out, const char *text);
/* Whether all bytes are printable ASCII. */
bool is_plain_ascii(const char *text, size_t len);
/* The length of the harmless UTF-8 character that @text starts with, or 0. */
size_t printable_length(const char *text, size_t len);

#endif
