PREFIX ?= $(HOME)/.local

# What make dist builds for. With LLVM=19, its packages depend on that release and not on 22.
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

# More options for cmd/internal/bench, as in: make bench BENCHFLAGS='-targets gfx90a -files ^b'
BENCHFLAGS ?=

TRICC_TEST_TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/tricc-dev
export TRICC_TEST_TOOLS

# A static tricc starts sooner.
export CGO_ENABLED = 0

.PHONY: build install dist demo examples test lint corpus bench clean test-tools

build:
	go build -o bin/ ./cmd/tricc ./cmd/tricc-run
	@packaging/archivers bin

install: build
	packaging/stage "$(DESTDIR)$(PREFIX)" bin/tricc bin/tricc-run

dist: build
	packaging/dist $(PLATFORMS)

demo: build
	@scripts/demo-tools
	$(MAKE) -C examples TRICC=../bin/tricc OUT=../build
	@echo "The compiled examples are in build/."

examples: build
	@scripts/demo-tools
	@scripts/examples

test: test-tools
	@scripts/test

lint:
	@scripts/lint

corpus bench: build test-tools
	go run ./cmd/internal/bench $@ -tricc bin/tricc -tools "$$TRICC_TEST_TOOLS" $(BENCHFLAGS)

test-tools:
	@scripts/test-tools

clean:
	rm -rf bin build dist
