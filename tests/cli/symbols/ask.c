// SPDX-License-Identifier: GPL-2.0-only
/*
 * Puts the questions on standard input to symbols/, and prints one line for each. The options
 * stand for the command line and for what a recording says of its kernel.
 *
 *   site SITE [CALLEE [PARENT]]     SITE is NAME+0xOFFSET/0xSIZE[:MODULE][@ADDR], or @ADDR,
 *                                   which ^FUNC may follow for the patch site below it
 *   func FUNC                       FUNC is NAME[:MODULE][@ADDR][<SITE]; "-" is no CALLEE
 *   same SITE SITE                  whether they share their innermost inlined copy
 *   may_be FUNC FUNC, signature FUNC, details FUNC, inlined PATTERN, fit
 *   remember FUNC FUNC SITE, recall FUNC FUNC
 */
#include <getopt.h>
#include <inttypes.h>

#include "infer/decoder.h"
#include "support/tap.h"
#include "symbols/answers.h"
#include "trace/facts.h"
#include "util/containers/intern.h"
#include "util/io/file.h"
#include "util/io/outfile.h"
#include "util/log.h"

#define MAX_WORDS 4

static struct symbols *symbols;

/* Cuts @word at @separator, and returns what followed it. */
static char *cut(char *word, int separator)
{
	char *rest = strrchr(word, separator);

	if (rest)
		*rest++ = '\0';
	return rest;
}

static uint64_t hex(const char *word)
{
	return word ? strtoull(word, NULL, 16) : 0;
}

static const char *name(const char *word)
{
	return word && *word ? intern(word) : NULL;
}

static const struct func_ref *parse_func(char *word)
{
	struct func_ref key;

	if (!word || strcmp(word, "-") == 0)
		return NULL;
	key.addr = hex(cut(word, '@'));
	key.module = name(cut(word, ':'));
	key.name = name(word);
	return func_ref_get(&key);
}

static int resolve(char *word, const struct symbol *parent, const struct func_ref *callee,
		   const struct place **ret)
{
	struct site_ref key = { .hook = parse_func(cut(word, '^')) };

	key.addr = hex(cut(word, '@'));
	key.module = name(cut(word, ':'));
	key.size = hex(cut(word, '/'));
	key.offset = hex(cut(word, '+'));
	key.symbol = name(word);
	return symbols_resolve(symbols, site_ref_get(&key), parent, callee, ret);
}

/* FUNC, or FUNC<SITE for the one that SITE calls. */
static int find(char *word, const struct symbol **ret)
{
	char *site = cut(word, '<');
	const struct place *place = NULL;
	int err = site ? resolve(site, NULL, NULL, &place) : 0;

	return err < 0 ? err : symbols_find(symbols, parse_func(word), place, ret);
}

static void print_position(const char *file, uint64_t line)
{
	if (file)
		printf("@%s:%" PRIu64, file, line);
}

static void print_chain(const struct inlined *inlined)
{
	if (!inlined)
		return;
	print_chain(inlined->outer);
	print_position(inlined->called_at.file, inlined->called_at.line);
	printf(" %s", inlined->function->name);
}

static void print_place(const struct place *place)
{
	printf("%s", place->host->function->name);
	print_chain(place->inlined);
	print_position(place->position.file, place->position.line);
}

static int ask_site(char **words)
{
	const struct symbol *parent = NULL;
	const struct place *place = NULL;
	int status = words[2] ? find(words[2], &parent) : 0;

	if (!status)
		status = resolve(words[0], parent, parse_func(words[1]), &place);
	if (status == SITE_UNKNOWN || status == SITE_AMBIGUOUS)
		printf(status == SITE_UNKNOWN ? "unknown" : "ambiguous");
	if (status == SITE_GENERATED)
		printf("generated ");
	if (place)
		print_place(place);
	return min(status, 0);
}

static int ask_same(char **words)
{
	const struct place *a, *b;

	if (resolve(words[0], NULL, NULL, &a) || resolve(words[1], NULL, NULL, &b))
		return -EINVAL;
	printf(a->inlined == b->inlined ? "yes" : "no");
	return 0;
}

static int ask_func(const struct symbol *symbol, char **words)
{
	printf("%s=%s", symbol->function->name, symbol->function->source_name);
	if (symbol->function->module)
		printf(":%s", symbol->function->module);
	print_position(symbol->function->file, symbol->function->line);
	return 0;
}

static int ask_may_be(const struct symbol *symbol, char **words)
{
	printf(symbols_may_be(symbols, parse_func(words[0]), symbol) ? "yes" : "no");
	return 0;
}

static void print_type(struct value_type type)
{
	static const char *const kinds[] = { "?", "void", "bool", "s", "u", "ptr", "other" };

	printf(type.size ? "%s%u" : "%s", kinds[type.kind], type.size * 8);
}

static int ask_signature(const struct symbol *symbol, char **words)
{
	const struct signature *signature;
	int err = symbols_signature(symbols, symbol, &signature);

	if (err)
		return err;
	print_type(signature->result);
	for (unsigned int i = 0; i < signature->nr_parameters; i++) {
		printf(" %s:", signature->parameters[i].name);
		print_type(signature->parameters[i].type);
	}
	return 0;
}

static int ask_details(const struct symbol *symbol, char **words)
{
	const struct code_details *details;
	int err = symbols_details(symbols, symbol, &details);

	if (err)
		return err;
	printf("%" PRIu64 "|%u|%" PRIx64 "|%s|", details->size, details->alignment, details->hash,
	       details->producer ?: "");
	for (size_t i = 0; i < details->nr_inlined; i++) {
		printf("%s%s", i ? " " : "", details->inlined[i]->name);
		print_position(details->inlined[i]->file, details->inlined[i]->line);
	}
	return 0;
}

static int ask_remember(const struct symbol *symbol, char **words)
{
	struct question question = { QUESTION_TAIL_JUMP, symbol, parse_func(words[0]) };
	const struct place *place;

	if (resolve(words[1], NULL, NULL, &place))
		return -EINVAL;
	printf("ok");
	return symbols_remember(symbols, &question, &place, 1) ? 0 : -ENOMEM;
}

static int ask_recall(const struct symbol *symbol, char **words)
{
	struct question question = { QUESTION_TAIL_JUMP, symbol, parse_func(words[0]) };
	const struct answer *answer = symbols_recall(symbols, &question);

	if (!answer)
		printf("none");
	for (size_t i = 0; answer && i < answer->nr_places; i++)
		print_place(answer->places[i]);
	return 0;
}

static int print_holder(const struct function *inlined, const struct symbol *host, void *context)
{
	printf("%s<%s ", inlined->name, host->function->name);
	return 0;
}

static int ask_inlined(char **words)
{
	return symbols_list_inlined(symbols, words[0], print_holder, NULL);
}

static int ask_fit(char **words)
{
	struct symbols_fit fit;

	symbols_get_fit(symbols, &fit);
	printf("%s%s%s%s sizes=%" PRIu64, fit.path ?: "-", fit.stored ? " stored" : "",
	       fit.guessed ? " guessed" : "", fit.build_id_checked ? " build-id" : "",
	       fit.nr_sizes_checked);
	return 0;
}

static const struct {
	const char *verb;
	int (*ask)(char **words);
	int (*ask_of_symbol)(const struct symbol *symbol, char **words);
} verbs[] = {
	{ "site", ask_site },
	{ "same", ask_same },
	{ "inlined", ask_inlined },
	{ "fit", ask_fit },
	{ "func", NULL, ask_func },
	{ "may_be", NULL, ask_may_be },
	{ "signature", NULL, ask_signature },
	{ "details", NULL, ask_details },
	{ "remember", NULL, ask_remember },
	{ "recall", NULL, ask_recall },
};

static int ask(char *line)
{
	char *words[MAX_WORDS + 1] = { strtok(line, " \n") };
	const struct symbol *symbol;
	int err;

	for (size_t i = 1; i < MAX_WORDS; i++)
		words[i] = strtok(NULL, " \n");
	for (size_t i = 0; words[0] && i < ARRAY_SIZE(verbs); i++) {
		if (strcmp(words[0], verbs[i].verb) != 0)
			continue;
		if (verbs[i].ask)
			return verbs[i].ask(words + 1);
		err = find(words[1], &symbol);
		if (!err && !symbol)
			printf("unknown");
		return err || !symbol ? err : verbs[i].ask_of_symbol(symbol, words + 2);
	}
	return log_fail(-EINVAL, "no such question");
}

/* NAME[,BUILD_ID[,ADDR[,SECTION=ADDR]...]] */
static void add_module(struct trace_info *info, char *spec)
{
	struct module_info module = {};

	module.name = name(strsep(&spec, ","));
	module.build_id = name(strsep(&spec, ","));
	module.addr = hex(strsep(&spec, ","));
	for (char *word; (word = strsep(&spec, ","));) {
		module.sections = must(reallocarray(module.sections, module.nr_sections + 1,
						    sizeof(*module.sections)));
		module.sections[module.nr_sections].addr = hex(cut(word, '='));
		module.sections[module.nr_sections++].name = name(word);
	}
	info->modules = must(reallocarray(info->modules, info->nr_modules + 1, sizeof(module)));
	info->modules[info->nr_modules++] = module;
}

static const char *parse_options(int argc, char **argv, struct debuginfo_config *config,
				 struct trace_info *info)
{
	static const struct option options[] = {
		{ "modules", 1, NULL, 'm' },
		{ "sources", 0, NULL, 's' },
		{ "force", 0, NULL, 'f' },
		{ "required", 0, NULL, 'r' },
		{ "debuginfod", 0, NULL, 'd' },
		{ "build-id", 1, NULL, 'B' },
		{ "release", 1, NULL, 'R' },
		{ "stext", 1, NULL, 'T' },
		{ "anchor", 1, NULL, 'A' },
		{ "loaded", 1, NULL, 'L' },
		{ "stored", 1, NULL, 'S' },
		{ "export", 1, NULL, 'E' },
		{},
	};
	const char *export = NULL;

	for (int option; (option = getopt_long(argc, argv, "k:v", options, NULL)) > 0;) {
		config->sources |= option == 's';
		config->force |= option == 'f';
		config->required |= option == 'r';
		config->debuginfod |= option == 'd';
		if (option == 'k')
			config->vmlinux = optarg;
		else if (option == 'v')
			log_set_level(LOG_DEBUG);
		else if (option == 'm')
			strlist_add(&config->modules, optarg);
		else if (option == 'B')
			info->build_id = name(optarg);
		else if (option == 'R')
			info->release = name(optarg);
		else if (option == 'T')
			info->stext = hex(optarg);
		else if (option == 'A')
			trace_info_set_fact(info, FACT_ANCHOR, optarg);
		else if (option == 'L')
			add_module(info, optarg);
		else if (option == 'S')
			info->stored_symbols_size = file_read_all(optarg,
								  (char **)&info->stored_symbols);
		else if (option == 'E')
			export = optarg;
	}
	return export;
}

static int ask_all(const char *export)
{
	struct outfile out __cleanup(outfile_discard) = {};
	char line[4096];
	int err = 0;

	while (!err && fgets(line, sizeof(line), stdin)) {
		err = ask(line);
		putchar('\n');
	}
	if (err || !export)
		return err;
	err = outfile_open(&out, export, 0600);
	if (!err)
		err = symbols_export(symbols, &out.writer);
	return err ? err : outfile_commit(&out);
}

int main(int argc, char **argv)
{
	struct debuginfo *debuginfo __cleanup(debuginfo_release) = NULL;
	struct trace_info info __cleanup(trace_info_clear) = { .name = "the trace" };
	struct debuginfo_config config = { .hash_code = hash_instructions };
	const char *export = parse_options(argc, argv, &config, &info);
	int err = debuginfo_new(&config, &debuginfo);

	if (!err)
		err = symbols_open(debuginfo, &info, &symbols);
	if (!err && !symbols)
		puts("no symbols");
	else if (!err)
		err = ask_all(export);
	if (err)
		printf("failed: %s\n", strerrorname_np(-err));
	symbols_free(symbols);
	strlist_clear(&config.modules);
	return err ? 2 : 0;
}
