# SPDX-License-Identifier: GPL-2.0-only
# Installing and packaging.

bindir ?= $(prefix)/bin
datadir ?= $(prefix)/share
mandir ?= $(datadir)/man
docdir ?= $(datadir)/doc/inlay
bashcompdir ?= $(datadir)/bash-completion/completions
zshcompdir ?= $(datadir)/zsh/site-functions
INSTALL ?= install

.PHONY: install uninstall static dist deb

install: $(O)/inlay man
	$(call say,INSTALL,$(DESTDIR)$(prefix))
	$(Q)$(INSTALL) -D -m 755 $< '$(DESTDIR)$(bindir)/inlay'
	$(Q)$(INSTALL) -D -m 644 scripts/completion/inlay.bash '$(DESTDIR)$(bashcompdir)/inlay'
	$(Q)$(INSTALL) -D -m 644 scripts/completion/_inlay '$(DESTDIR)$(zshcompdir)/_inlay'
	$(Q)$(INSTALL) -D -m 644 -t '$(DESTDIR)$(docdir)' $(guides)
	$(Q)$(if $(man_pages),$(INSTALL) -D -m 644 -t '$(DESTDIR)$(mandir)/man1' $(man_pages))

uninstall:
	rm -f '$(DESTDIR)$(bindir)/inlay' '$(DESTDIR)$(bashcompdir)/inlay' '$(DESTDIR)$(zshcompdir)/_inlay'
	rm -f $(man_sources:Documentation/%.rst='$(DESTDIR)$(mandir)/man1/%.1')
	rm -f $(guides:Documentation/%='$(DESTDIR)$(docdir)/%')
	[ ! -d '$(DESTDIR)$(docdir)' ] || rmdir --ignore-fail-on-non-empty '$(DESTDIR)$(docdir)'

# One file to copy into a test guest.
static:
	$(Q)$(MAKE) --no-print-directory O=$(O)/static STATIC=1 $(O)/static/inlay

release := inlay-$(VERSION)

# Of what is committed.
dist:
	@mkdir -p $(O)
	$(call say,DIST,$(O)/$(release).tar.gz)
	$(Q)git archive --prefix=$(release)/ -o $(O)/$(release).tar.gz HEAD

deb: dist
	$(Q)rm -rf $(O)/deb && mkdir $(O)/deb && tar -xf $(O)/$(release).tar.gz -C $(O)/deb
	$(Q)cd $(O)/deb/$(release) && env -u MAKEFLAGS -u O dpkg-buildpackage --build=binary --no-sign
	$(Q)mv $(O)/deb/inlay_*.deb $(O)
