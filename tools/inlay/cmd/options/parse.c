// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/options/parse.h"

#include <getopt.h>
#include <stdarg.h>

#include "cmd/options/help.h"
#include "util/io/writer.h"
#include "util/log.h"
#include "util/text/prefix.h"
#include "util/text/suggest.h"
#include "util/text/units.h"

/* Each flag counts twice, as it has a negation. */
#define MAX_OPTIONS 160
#define MAX_NAME_SIZE 64
/* What getopt_long() returns for an operand, and for the first option without a letter. */
#define OPERAND 1
#define FIRST_LONG 256

struct general {
	bool help, quiet, verbose;
};

static const struct option_spec general_options[] = {
	{ 'q', "quiet", NULL, OPTION_FLAG, offsetof(struct general, quiet),
	  "no notes, and no summary unless something was lost" },
	{ 'v', "verbose", NULL, OPTION_FLAG, offsetof(struct general, verbose),
	  "say what is being done" },
	{ 'h', "help", NULL, OPTION_FLAG, offsetof(struct general, help), "show this help" },
	{},
};

struct parser {
	const struct command *command;
	struct {
		const struct option_spec *spec;
		void *field;
		char negation[MAX_NAME_SIZE]; /* "no-NAME", if this entry turns a flag off */
	} known[MAX_OPTIONS];
	struct option longs[MAX_OPTIONS + 1];
	char letters[3 * MAX_OPTIONS + 3];
	int count;
};

int usage_error(const struct command *command, const char *format, ...)
{
	struct writer text __cleanup(writer_clear) = {};
	va_list args;

	va_start(args, format);
	writer_vprintf(&text, format, args);
	va_end(args);
	return log_fail(-EINVAL, "%s\nsee 'inlay %s --help'", writer_string(&text) ?: "wrong usage",
			command->name);
}

static bool is_optional(const struct option_spec *spec)
{
	return spec->value_name && spec->value_name[0] == '[';
}

static void add_group(struct parser *parser, const struct option_group *group)
{
	for (const struct option_spec *spec = group->specs;
	     spec->name && parser->count < MAX_OPTIONS; spec++) {
		int index = parser->count++;
		int has_value = is_optional(spec) ? optional_argument : !!spec->value_name;

		parser->known[index].spec = spec;
		parser->known[index].field = (char *)group->fields + spec->offset;
		parser->longs[index] = (struct option){ spec->name, has_value, NULL,
							spec->letter ?: FIRST_LONG + index };
		if (spec->letter)
			sprintf(strchr(parser->letters, '\0'), "%c%.*s", spec->letter, has_value,
				"::");
	}
}

/* As in perf, --no-NAME takes back an earlier --NAME. */
static void add_negations(struct parser *parser)
{
	for (int i = 0, count = parser->count; i < count && parser->count < MAX_OPTIONS; i++) {
		const struct option_spec *spec = parser->known[i].spec;
		int index = parser->count;
		char *name = parser->known[index].negation;

		if (spec->type != OPTION_FLAG || starts_with(spec->name, "no-"))
			continue;
		parser->known[index] = parser->known[i];
		snprintf(name, MAX_NAME_SIZE, "no-%s", spec->name);
		parser->longs[index] = (struct option){ name, .val = FIRST_LONG + index };
		parser->count++;
	}
}

static int find_option(const struct parser *parser, int code)
{
	for (int i = 0; i < parser->count; i++) {
		if (parser->longs[i].val == code)
			return i;
	}
	return -1;
}

static int parse_choice(const char *choices, const char *value, int *ret)
{
	for (int index = 0; *choices; index++) {
		size_t len = strcspn(choices, "|");

		if (strlen(value) == len && strncmp(choices, value, len) == 0) {
			*ret = index;
			return 0;
		}
		choices += len + (choices[len] == '|');
	}
	return -EINVAL;
}

static int store(const struct option_spec *spec, void *field, const char *value)
{
	switch (spec->type) {
	case OPTION_FLAG:
		*(bool *)field = true;
		return 0;
	case OPTION_STRING:
		*(const char **)field = value;
		return 0;
	case OPTION_LIST:
		return strlist_add(field, value);
	case OPTION_UINT:
		return parse_uint(value, field);
	case OPTION_REAL:
		return parse_real(value, field);
	case OPTION_SIZE:
		return parse_size(value, field);
	case OPTION_CHOICE:
		return parse_choice(spec->value_name, value ?: "", field);
	default:
		return spec->parse(field, value);
	}
}

static const char *expectation(const struct option_spec *spec)
{
	switch (spec->type) {
	case OPTION_UINT:
		return "a whole number";
	case OPTION_REAL:
		return "a number that is not negative";
	case OPTION_SIZE:
		return "a size with its unit, such as 512K or 16M";
	default:
		return spec->value_name;
	}
}

static int set_option(const struct parser *parser, int index, const char *value)
{
	const struct option_spec *spec = parser->known[index].spec;
	int err;

	if (*parser->known[index].negation) {
		*(bool *)parser->known[index].field = false;
		return 0;
	}
	err = store(spec, parser->known[index].field, value);
	if (err != -EINVAL)
		return err;
	if (spec->type != OPTION_CUSTOM)
		return usage_error(parser->command, "--%s takes %s, not '%s'", spec->name,
				   expectation(spec), value);
	return usage_error(parser->command, "cannot use '%s' for --%s %s\n--%s: %s", value ?: "",
			   spec->name, spec->value_name ?: "", spec->name, spec->help);
}

/* Returns 0 unless @name starts several options. */
static int refuse_ambiguous(const struct parser *parser, const char *name)
{
	struct writer list __cleanup(writer_clear) = {};
	int count = 0;

	for (int i = 0; *name && i < parser->count; i++) {
		if (starts_with(parser->longs[i].name, name))
			writer_printf(&list, "%s--%s", count++ ? " or " : "",
				      parser->longs[i].name);
	}
	if (count < 2)
		return 0;
	if (!writer_string(&list))
		return -ENOMEM;
	return usage_error(parser->command, "--%s is ambiguous: it could be %s", name, list.data);
}

static int refuse_option(const struct parser *parser, int code, const char *word)
{
	int index = optopt ? find_option(parser, optopt) : -1;
	char name[MAX_NAME_SIZE];
	struct suggestion suggestion = { .typed = name };
	int err;

	if (index >= 0 && code == ':')
		return usage_error(parser->command, "--%s needs a value: %s",
				   parser->longs[index].name,
				   parser->known[index].spec->value_name);
	if (index >= 0)
		return usage_error(parser->command, "--%s takes no value",
				   parser->longs[index].name);
	if (optopt)
		return usage_error(parser->command, "unknown option -%c", optopt);

	word += strspn(word, "-");
	snprintf(name, sizeof(name), "%.*s", (int)strcspn(word, "="), word);
	err = refuse_ambiguous(parser, name);
	if (err)
		return err;
	for (int i = 0; i < parser->count && !*parser->known[i].negation; i++)
		suggestion_offer(&suggestion, parser->longs[i].name);
	if (!suggestion.best)
		return usage_error(parser->command, "unknown option --%s", name);
	return usage_error(parser->command, "unknown option --%s; did you mean --%s?", name,
			   suggestion.best);
}

/* @argv[0] is ignored, as by getopt_long(). */
static int parse_words(const struct parser *parser, int argc, char **argv, struct arguments *ret)
{
	int err = 0;

	optind = 0;
	opterr = 0;
	while (!err) {
		const char *word = argv[optind ?: 1], *value;
		int code = getopt_long(argc, argv, parser->letters, parser->longs, NULL), index;

		if (code == -1)
			break;
		if (code == OPERAND) {
			err = strlist_add(&ret->operands, optarg);
			continue;
		}
		index = find_option(parser, code);
		if (index < 0)
			return refuse_option(parser, code, word);

		/* As in "perf ftrace -F PATTERN", a letter's optional value may be the next word. */
		value = optarg;
		if (!value && is_optional(parser->known[index].spec) && code < FIRST_LONG &&
		    optind < argc && argv[optind][0] != '-')
			value = argv[optind++];
		err = set_option(parser, index, value);
	}
	if (!err && optind < argc)
		ret->workload = argv + optind;
	return err;
}

int options_parse(const struct command *command, const struct option_group *groups, int argc,
		  char **argv, struct arguments *ret)
{
	/* "-": return operands in their place. ":": tell a missing value from an unknown option. */
	struct parser parser = { .command = command, .letters = "-:" };
	struct general general = {};
	const struct option_group general_group = { "General", general_options, &general };
	int err;

	for (const struct option_group *group = groups; group->specs; group++)
		add_group(&parser, group);
	add_group(&parser, &general_group);
	add_negations(&parser);

	err = parse_words(&parser, argc + 1, argv - 1, ret);
	if (err)
		return err;
	if (general.help) {
		err = help_print(command, groups, &general_group);
		return err ? err : OPTIONS_HELPED;
	}
	if (general.quiet || general.verbose)
		log_set_level(general.verbose ? LOG_DEBUG : LOG_WARNING);
	return 0;
}
