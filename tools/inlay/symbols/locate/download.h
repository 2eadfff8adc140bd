/* SPDX-License-Identifier: GPL-2.0-only */
/* Debug info from the debuginfod servers in $DEBUGINFOD_URLS. */
#ifndef INLAY_SYMBOLS_LOCATE_DOWNLOAD_H
#define INLAY_SYMBOLS_LOCATE_DOWNLOAD_H

enum download {
	DOWNLOAD_DEBUGINFO,
	DOWNLOAD_CODE,
};

/* The interned path of the file in debuginfod's cache, or NULL after a warning about @what. */
const char *download_file(enum download kind, const char *build_id, const char *what);

#endif
