// SPDX-License-Identifier: GPL-2.0-only
#include "input/stacks/frame_line.h"

/* Fewer hex digits than these may be a name, such as "add". */
#define MIN_ADDRESS_DIGITS 6
#define VSYSCALL_PAGE 0xffffffffff600000

static bool strip_suffix(struct slice *text, const char *suffix)
{
	if (!slice_ends(*text, suffix))
		return false;
	text->end -= strlen(suffix);
	return true;
}

static bool scan_address(struct slice *text, size_t min_digits, uint64_t *ret)
{
	struct slice rest = *text;
	bool has_prefix = scan_word(&rest, "0x");
	const char *digits = rest.at;

	if (!scan_hex(&rest, ret) || (!has_prefix && (size_t)(rest.at - digits) < min_digits) ||
	    !(scan_spaces(&rest) || slice_empty(rest)))
		return false;
	*text = rest;
	return true;
}

/* A C++ name ends in parentheses too, but has no space before them. A path may hold a pair. */
static void strip_dso(struct slice *text, struct frame_line *frame)
{
	const char *at = text->end;
	size_t depth = 0;

	if (!slice_ends(*text, ")"))
		return;
	do {
		at--;
		depth += (*at == ')') - (*at == '(');
	} while (depth && at > text->at);
	if (depth || (at > text->at && at[-1] != ' '))
		return;
	frame->dso = (struct slice){ at + 1, text->end - 1 };
	*text = slice_trim((struct slice){ text->at, at });
}

/* As the kernel and bcc write it: "name [module]". */
static void strip_module(struct slice *text, struct frame_line *frame)
{
	const char *open = slice_ends(*text, "]") ? slice_find(*text, " [") : NULL;

	if (!open || slice_find((struct slice){ open + 1, text->end }, " "))
		return;
	frame->dso = (struct slice){ open + 1, text->end };
	text->end = open;
}

/* bpftrace's offsets are decimal. */
static bool strip_offset(struct slice *text, uint64_t *ret)
{
	const char *plus = slice_empty(*text) ? NULL : memrchr(text->at, '+', slice_len(*text));
	struct slice number;
	uint64_t size;

	if (!plus)
		return false;
	number = (struct slice){ plus + 1, text->end };
	if (scan_word(&number, "0x") ? !scan_hex(&number, ret) : !scan_decimal(&number, ret))
		return false;
	if (scan_word(&number, "/0x"))
		scan_hex(&number, &size);
	if (!slice_empty(number))
		return false;
	text->end = plus;
	return true;
}

/* Under Python 3, some of bcc's tools print a name as b'name'. */
static void strip_quotes(struct slice *text)
{
	if (slice_len(*text) > strlen("b'") && slice_starts(*text, "b'") && strip_suffix(text, "'"))
		text->at += strlen("b'");
}

static void parse_symbol(struct slice text, struct frame_line *frame)
{
	frame->is_inlined = strip_suffix(&text, " (inlined)");
	strip_dso(&text, frame);
	frame->is_marked_kernel = strip_suffix(&text, "_[k]");
	strip_quotes(&text);
	frame->is_marked_kernel |= strip_suffix(&text, "_[k]");
	strip_module(&text, frame);
	frame->has_offset = strip_offset(&text, &frame->offset);
	if (!frame->has_offset)
		frame->offset = 0;
	strip_quotes(&text);
	if (!slice_is(text, "[unknown]") && !slice_starts(text, "0x"))
		frame->name = text;
}

bool frame_line_parse_perf(struct slice text, struct frame_line *ret)
{
	*ret = (struct frame_line){ .has_addr = true };
	if (!scan_address(&text, 1, &ret->addr))
		return false;
	parse_symbol(text, ret);
	return true;
}

void frame_line_parse_bpf(struct slice text, struct frame_line *ret)
{
	struct slice rest = text;
	uint64_t number;

	*ret = (struct frame_line){};
	/* The tools of libbpf number their frames when asked to be verbose. */
	if (scan_word(&rest, "#") && scan_decimal(&rest, &number) && scan_spaces(&rest))
		text = rest;
	ret->has_addr = scan_address(&text, MIN_ADDRESS_DIGITS, &number);
	if (ret->has_addr)
		ret->addr = number;
	parse_symbol(text, ret);
}

/* Without the offset that perf adds with -F +dsoff. */
static struct slice dso_file_name(struct slice dso)
{
	const char *slash = slice_empty(dso) ? NULL : memrchr(dso.at, '/', slice_len(dso));
	uint64_t offset;

	if (slash)
		dso.at = slash + 1;
	strip_offset(&dso, &offset);
	return dso;
}

static const char *find_ko_suffix(struct slice file)
{
	const char *suffix = slice_find(file, ".ko");

	return suffix && (suffix + strlen(".ko") == file.end || suffix[strlen(".ko")] == '.') ?
		       suffix :
		       NULL;
}

static bool is_vmlinux(struct slice file)
{
	return slice_starts(file, "[kernel") || slice_starts(file, "vmlinux") ||
	       slice_is(file, "kcore");
}

/* A kernel of 32 bits shares its addresses with the programs of a 64-bit one. */
static enum frame_side side_of_address(uint64_t addr)
{
	if ((addr >> 56 == 0xff && addr < VSYSCALL_PAGE) || addr >> 52 == 0xc00)
		return SIDE_KERNEL;
	return addr >> 30 == 3 ? SIDE_UNKNOWN : SIDE_USER;
}

enum frame_side frame_line_side(const struct frame_line *frame)
{
	struct slice file = dso_file_name(frame->dso);

	if (slice_starts(file, "[guest."))
		return SIDE_GUEST;
	if (frame->is_marked_kernel || is_vmlinux(file) || find_ko_suffix(file))
		return SIDE_KERNEL;
	return frame->has_addr ? side_of_address(frame->addr) : SIDE_UNKNOWN;
}

struct slice frame_line_module(const struct frame_line *frame)
{
	struct slice file = dso_file_name(frame->dso);
	const char *suffix = find_ko_suffix(file);

	if (suffix)
		return (struct slice){ file.at, suffix };
	if (is_vmlinux(file) || slice_is(file, "[unknown]") || !scan_word(&file, "[") ||
	    !strip_suffix(&file, "]"))
		return (struct slice){};
	return file;
}
