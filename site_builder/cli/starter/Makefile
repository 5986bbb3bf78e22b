# The daily routine is `make publish`. To see what changed first: `make snapshot diff publish`.
SITE_BUILDER ?= $(if $(shell command -v site-builder 2>/dev/null),site-builder,@PYTHON@ -m site_builder)

.PHONY: site snapshot diff serve verify publish
.NOTPARALLEL:

site:
	$(SITE_BUILDER) build

# Reads the files named in site.yaml.
snapshot:
	$(SITE_BUILDER) snapshot

# The first snapshot has nothing to be compared with. Exit status 1 only says that something changed.
diff:
	@set -- snapshots/*Z; test $$# -lt 2 || $(SITE_BUILDER) diff || test $$? -eq 1

serve:
	$(SITE_BUILDER) serve

verify: site
	$(SITE_BUILDER) verify --site site

# Seals the files if site.yaml names them and they have changed. Then pushes the built site, and nothing
# else, to the gh-pages branch of origin.
publish:
	$(SITE_BUILDER) snapshot --if-named
	$(SITE_BUILDER) build
	$(SITE_BUILDER) push
