// SPDX-License-Identifier: GPL-2.0-only
#include "tui/screen.h"

#define NCURSES_WIDECHAR 1
#define NCURSES_NOMACROS

#include <curses.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <term.h>
#include <wchar.h>

#include "util/log.h"
#include "util/signals.h"
#include "util/text/escape.h"

#define INSTEAD "inlay tree prints the same tree as text"
#define TAB_WIDTH 8
#define ESCAPE_DELAY_MS 50
/* A signal that comes just before the wait for a key is noticed this much later. */
#define SIGNAL_CHECK_MS 500

/* What ends the process without a chance to return. */
static const int fatal_signals[] = { SIGQUIT, SIGILL,  SIGABRT, SIGBUS, SIGFPE,
				     SIGSEGV, SIGUSR2, SIGALRM, SIGXCPU };

static struct {
	SCREEN *screen;
	FILE *keys;
	bool ascii;
	attr_t styles[NR_STYLES];
	struct sigaction on_stop, on_fatal[ARRAY_SIZE(fatal_signals)];
	/* The line being written. */
	int y, x, nr_to_skip;
	bool bar;
} terminal;

int screen_check(void)
{
	const char *name = getenv("TERM") ?: "";
	bool can_draw;
	int found;

	if (!isatty(STDOUT_FILENO))
		return log_fail(-ENOTTY, "browse needs a terminal\n" INSTEAD);
	if (setupterm(NULL, STDOUT_FILENO, &found) != OK)
		return log_fail(-ENOTTY,
				"the terminal TERM='%s' is not known\n"
				"set TERM to one that is, such as xterm; or " INSTEAD,
				name);
	can_draw = tigetstr("cup") != NULL;
	del_curterm(cur_term);
	if (!can_draw)
		return log_fail(-ENOTTY, "the terminal TERM='%s' cannot move its cursor\n" INSTEAD,
				name);
	return 0;
}

static void choose_styles(void)
{
	static const short colors[NR_STYLES] = { [STYLE_ADDED] = COLOR_CYAN,
						 [STYLE_HOT] = COLOR_RED,
						 [STYLE_WARM] = COLOR_GREEN,
						 [STYLE_GAIN] = COLOR_GREEN };
	const char *no_color = getenv("NO_COLOR");
	short background;

	terminal.styles[STYLE_STRONG] = A_BOLD;
	terminal.styles[STYLE_FAINT] = A_DIM;
	terminal.styles[STYLE_MATCH] = A_BOLD | A_UNDERLINE;
	if ((no_color && *no_color) || !has_colors() || start_color() != OK)
		return;
	background = use_default_colors() == OK ? -1 : COLOR_BLACK;
	for (int style = 0; style < NR_STYLES; style++) {
		if (colors[style] && init_pair((short)style, colors[style], background) == OK)
			terminal.styles[style] = COLOR_PAIR(style);
	}
}

/* endwin() is not meant for a handler, but there is nothing left to lose. */
static void restore_and_die(int number)
{
	endwin(); /* NOLINT(bugprone-signal-handler) */
	raise(number);
}

int screen_open(bool ascii)
{
	const struct sigaction fatal = { .sa_handler = restore_and_die, .sa_flags = SA_RESETHAND };

	setlocale(LC_CTYPE, "");
	terminal.ascii = ascii || strcmp(nl_langinfo(CODESET), "UTF-8") != 0;
	/* The trace may have come on standard input. */
	terminal.keys = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
	if (!terminal.keys)
		return log_errno("cannot read keys from /dev/tty");
	/* First, so that ncurses leaves these signals alone. */
	signals_catch();
	terminal.screen = newterm(NULL, stdout, terminal.keys);
	if (!terminal.screen)
		return log_fail(-ENOTTY, "cannot set up the terminal\n" INSTEAD);
	for (size_t i = 0; i < ARRAY_SIZE(fatal_signals); i++)
		sigaction(fatal_signals[i], &fatal, &terminal.on_fatal[i]);

	cbreak();
	noecho();
	nonl();
	keypad(stdscr, true);
	nodelay(stdscr, true);
	if (!getenv("ESCDELAY"))
		set_escdelay(ESCAPE_DELAY_MS);
	choose_styles();
	return 0;
}

void screen_close(void)
{
	endwin();
	for (size_t i = 0; i < ARRAY_SIZE(fatal_signals); i++)
		sigaction(fatal_signals[i], &terminal.on_fatal[i], NULL);
	signal(SIGTSTP, SIG_DFL);
	delscreen(terminal.screen);
	if (terminal.keys != stdin)
		fclose(terminal.keys);
}

int screen_suspend(void)
{
	endwin();
	/* At Ctrl-Z, ncurses would take the other program's modes for its own. */
	sigaction(SIGTSTP, &(struct sigaction){ .sa_handler = SIG_DFL }, &terminal.on_stop);
	return fileno(terminal.keys);
}

void screen_resume(void)
{
	sigaction(SIGTSTP, &terminal.on_stop, NULL);
	doupdate();
}

int screen_height(void)
{
	return LINES;
}

int screen_width(void)
{
	return COLS;
}

bool screen_is_ascii(void)
{
	return terminal.ascii;
}

void screen_line(int y, bool bar)
{
	terminal.y = y;
	terminal.x = y < 0 || y >= LINES ? COLS : 0;
	terminal.nr_to_skip = 0;
	terminal.bar = bar;
	mvwhline(stdscr, y, 0, ' ' | (bar ? A_REVERSE : 0), COLS);
}

void screen_skip(int count)
{
	terminal.nr_to_skip = count;
}

static void put(wchar_t character, int width)
{
	if (terminal.nr_to_skip > 0) {
		terminal.nr_to_skip -= width;
		return;
	}
	if (width <= screen_room())
		mvwaddnwstr(stdscr, terminal.y, terminal.x, &character, 1);
	terminal.x += width;
}

static int put_ascii(const char *text)
{
	int width = 0;

	while (text[width])
		put(text[width++], 1);
	return width;
}

/* Puts the character that @text starts with. Adds to *@column, and returns its length. */
static size_t put_next(const char *text, size_t len, int *column)
{
	size_t size = printable_length(text, len);
	char spelled[sizeof("\\xff")];
	wchar_t character;

	if (*text == '\t') {
		*column += put_ascii(&"        "[*column % TAB_WIDTH]);
		return 1;
	}
	if (size && (size == 1 || !terminal.ascii) &&
	    mbrtowc(&character, text, size, &(mbstate_t){}) == size && wcwidth(character) > 0) {
		put(character, wcwidth(character));
		*column += wcwidth(character);
		return size;
	}
	snprintf(spelled, sizeof(spelled), "\\x%02x", (unsigned char)*text);
	*column += put_ascii(spelled);
	return 1;
}

void screen_text(enum screen_style style, const char *text)
{
	attr_t attributes = terminal.styles[style];
	size_t len = strlen(text);
	int column = 0;

	if (terminal.bar)
		attributes = (attributes & (A_BOLD | A_UNDERLINE)) | A_REVERSE;
	wattrset(stdscr, (int)attributes);
	for (size_t at = 0; at < len && screen_room();)
		at += put_next(text + at, len - at, &column);
	wattrset(stdscr, A_NORMAL);
}

void screen_printf(enum screen_style style, const char *format, ...)
{
	struct writer text __cleanup(writer_clear) = {};
	va_list args;

	va_start(args, format);
	writer_vprintf(&text, format, args);
	va_end(args);
	screen_text(style, writer_string(&text) ?: "");
}

int screen_room(void)
{
	return max(COLS - terminal.x, 0);
}

void screen_show(bool with_cursor)
{
	curs_set(with_cursor);
	wmove(stdscr, terminal.y, min(terminal.x, COLS - 1));
	wrefresh(stdscr);
}

void screen_invalidate(void)
{
	clearok(curscr, true);
}

static int translate(int key)
{
	static const int keys[][2] = {
		{ KEY_UP, INPUT_UP },
		{ KEY_DOWN, INPUT_DOWN },
		{ KEY_LEFT, INPUT_LEFT },
		{ KEY_RIGHT, INPUT_RIGHT },
		{ KEY_PPAGE, INPUT_PAGE_UP },
		{ KEY_NPAGE, INPUT_PAGE_DOWN },
		{ KEY_HOME, INPUT_HOME },
		{ KEY_END, INPUT_END },
		{ KEY_BTAB, INPUT_BACK_TAB },
		{ KEY_RESIZE, INPUT_RESIZE },
		{ KEY_ENTER, INPUT_ENTER },
		{ '\n', INPUT_ENTER },
		{ KEY_BACKSPACE, INPUT_BACKSPACE },
		{ '\b', INPUT_BACKSPACE },
	};

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		if (keys[i][0] == key)
			return keys[i][1];
	}
	return key > 0xff ? INPUT_OTHER : key;
}

/* The rest of a sequence that terminfo does not know must not be taken for commands. */
static int read_after_escape(void)
{
	int key = wgetch(stdscr);

	if (key == '[' || key == 'O') {
		do
			key = wgetch(stdscr);
		while (key >= ' ' && key < '@');
		return INPUT_OTHER;
	}
	if (key != ERR)
		ungetch(key);
	return INPUT_ESCAPE;
}

int screen_key(void)
{
	struct pollfd keys = { .fd = fileno(terminal.keys), .events = POLLIN };

	while (!signals_caught() && !(keys.revents & (POLLHUP | POLLERR | POLLNVAL))) {
		int key = wgetch(stdscr);

		if (key != ERR)
			return key == INPUT_ESCAPE ? read_after_escape() : translate(key);
		poll(&keys, 1, SIGNAL_CHECK_MS);
	}
	return INPUT_GONE;
}
