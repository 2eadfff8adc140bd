/* SPDX-License-Identifier: GPL-2.0-only */
/* The terminal: the only part that knows ncurses. There is one, so its state is not passed around. */
#ifndef INLAY_TUI_SCREEN_H
#define INLAY_TUI_SCREEN_H

#include <stdbool.h>

#include "util/compiler.h"

#define CONTROL(letter) ((letter)&0x1f)

/* Any other key is its byte. */
enum {
	INPUT_ENTER = '\r',
	INPUT_ESCAPE = 0x1b,
	INPUT_BACKSPACE = 0x7f,
	INPUT_UP = 0x100,
	INPUT_DOWN,
	INPUT_LEFT,
	INPUT_RIGHT,
	INPUT_PAGE_UP,
	INPUT_PAGE_DOWN,
	INPUT_HOME,
	INPUT_END,
	INPUT_BACK_TAB,
	INPUT_RESIZE,
	INPUT_OTHER,
	INPUT_GONE, /* a signal asks to end, or the terminal has hung up */
};

enum screen_style {
	STYLE_PLAIN,
	STYLE_STRONG,
	STYLE_FAINT,
	STYLE_ADDED, /* an inlined or untraced frame */
	STYLE_HOT,
	STYLE_WARM,
	STYLE_GAIN,
	STYLE_MATCH,
	NR_STYLES
};

/* Fails, and says what to use instead, unless there is a terminal that can show the browser. */
int screen_check(void);
/* Reports its errors. With @ascii, or in a locale without UTF-8, only ASCII is written. */
int screen_open(bool ascii);
void screen_close(void);
/* Lends the terminal to another program, and takes it back. Returns the file that has the keys. */
int screen_suspend(void);
void screen_resume(void);

int screen_height(void);
int screen_width(void);
bool screen_is_ascii(void);

/* Clears the line @y, and starts to write it. A @bar is inverted over the whole width. */
void screen_line(int y, bool bar);
/* Leaves out the next @count columns of this line's text. */
void screen_skip(int count);
/*
 * Adds any bytes to the line, as far as they fit. Tabs are expanded from the start of @text, and
 * what could act on a terminal is spelled \xNN.
 */
void screen_text(enum screen_style style, const char *text);
__printf(2, 3) void screen_printf(enum screen_style style, const char *format, ...);
/* How many columns of the line are still free. */
int screen_room(void);
/* Shows what was written. The cursor appears after the last text, if at all. */
void screen_show(bool with_cursor);
/* The next screen_show() starts from a cleared terminal. */
void screen_invalidate(void);

/* Waits for the next key. */
int screen_key(void);

#endif
