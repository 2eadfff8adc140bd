/* SPDX-License-Identifier: GPL-2.0-only */
/* GNU build IDs, as interned strings of hex digits. */
#ifndef INLAY_SYMBOLS_ELF_BUILD_ID_H
#define INLAY_SYMBOLS_ELF_BUILD_ID_H

#include <stddef.h>

/* NULL if out of memory. */
const char *build_id_format(const void *bytes, size_t size);
/* From a file of raw notes of this machine, such as /sys/kernel/notes. NULL if there is none. */
const char *build_id_from_notes(const char *path);

#endif
