/* SPDX-License-Identifier: GPL-2.0-only */
/* Text saved as UTF-16, or with a carriage return alone for a line end, as serial terminals do. */
#ifndef INLAY_UTIL_IO_ENCODING_H
#define INLAY_UTIL_IO_ENCODING_H

#include "util/io/converter.h"

#define UTF16_DETECT_SIZE 6
/* Without a newline among them, so many bytes are needed to tell how lines end. */
#define LINE_ENDS_DETECT_SIZE 4096

/*
 * Goes by a byte-order mark, or by ASCII characters with a zero byte each. Returns iconv's name for
 * the encoding, or NULL if it is not UTF-16.
 */
const char *utf16_detect(const char *data, size_t len);
/* To UTF-8. Half a surrogate pair becomes U+FFFD. Reports its errors. */
int utf16_converter_new(const char *encoding, struct converter **ret);

bool line_ends_are_returns(const char *data, size_t len);
/* Turns them into newlines. Returns 0 or -ENOMEM. */
int line_ends_converter_new(struct converter **ret);

#endif
