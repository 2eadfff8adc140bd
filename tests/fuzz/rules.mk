# SPDX-License-Identifier: GPL-2.0-only
# One libFuzzer program for each tests/fuzz/NAME.c, built by clang in a directory of its own.
#
# A fuzzer starts from seeds/NAME/ and uses NAME.dict, where these exist. What it learns stays in
# $(O)/fuzz/corpus/NAME/; a rule may put generated seeds there as a prerequisite of fuzz-seeds. An
# input that fails is saved as $(O)/fuzz/NAME-crash-*: run the fuzzer on that file to see it again.

FUZZERS ?= $(sort $(basename $(notdir $(wildcard tests/fuzz/*.c))))
FUZZ_SECONDS ?= 600
FUZZ_CC ?= clang
FUZZ_FLAGS ?= -max_len=16384 -timeout=10 -print_final_stats=1

fuzz_cflags := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
fuzz_programs := $(FUZZERS:%=$(O)/tests/fuzz/%)

.PHONY: fuzz fuzz-build fuzz-programs fuzz-seeds

$(fuzz_programs): %: %.o $(O)/libsupport.a $(O)/libinlay.a
	$(call say,LINK,$@)
	$(Q)$(link) -fsanitize=fuzzer

fuzz-programs: $(fuzz_programs)

fuzz-build:
	$(Q)$(MAKE) --no-print-directory O=$(O)/fuzz CC=$(FUZZ_CC) CFLAGS='$(fuzz_cflags)' \
		fuzz-programs

define run_fuzzer
$(call say,FUZZ,$(1))
$(Q)mkdir -p $(O)/fuzz/corpus/$(1)
$(Q)$(O)/fuzz/tests/fuzz/$(1) -max_total_time=$(FUZZ_SECONDS) $(FUZZ_FLAGS) \
	-artifact_prefix=$(O)/fuzz/$(1)- $(addprefix -dict=,$(wildcard tests/fuzz/$(1).dict)) \
	$(O)/fuzz/corpus/$(1) $(wildcard tests/fuzz/seeds/$(1))

endef

fuzz: fuzz-build fuzz-seeds
	$(foreach name,$(FUZZERS),$(call run_fuzzer,$(name)))
