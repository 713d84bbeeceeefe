MODULES  := . benchmarks e2e
PACKAGES := $(MODULES:%=./%/...)
GOLANGCI := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
LINTER   ?= $(CURDIR)/bin/golangci-lint
BENCHES  := https roundtrips overload lookups jobs editor capacity outage soak content sitemap memory

# The linter caches findings with absolute paths. Shared with a checkout that is gone, it misses nolint comments.
export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/lint-cache

.PHONY: run build test test-root test-e2e lint chaos bench bench-dev dist $(BENCHES:%=bench-%)

run: ## Serve the demo
	go run ./cmd/weir serve

build: ## Build bin/weir
	go build -o bin/weir ./cmd/weir

# Most of a first run is compiling. So the tests, the programs that they build and the linter all share one
# build, without debug information, and the compiler collects garbage less often.
#
# Large libraries in which tests spend little time are not optimized. For go-redis this matters most: with
# inlining, its 3,000 wrapper methods take two seconds in every package that can reach its Client.
#
# SQLite's translated C is left out of the race detector, which makes it slow. No other package may be:
# its copies of generic code, such as sync.Map's, would hide real synchronization.
UNOPTIMIZED := $(addprefix github.com/,redis jackc riverqueue prometheus xuri miekg chromedp) google.golang.org
test lint: export GOFLAGS := $(shell go env GOFLAGS) -race -ldflags=-w -gcflags=all=-dwarf=false \
	'-toolexec=env GOGC=400' \
	$(UNOPTIMIZED:%='-gcflags=%/...=-dwarf=false -N -l') \
	'-gcflags=modernc.org/...=-dwarf=false -d=checkptr=0' \
	'-gcflags=modernc.org/sqlite/lib=-dwarf=false -race=false -d=checkptr=0'
test: export GORACE := atexit_sleep_ms=0

test: ## Run every test with the race detector; many wait for a server or a browser, so the modules run side by side
	@go list -export ./app/... >/dev/null
	@$(MAKE) --no-print-directory -j 2 test-e2e test-root

test-root:
	go test -vet off -p 3 $(ARGS) ./...
	go test -vet off -tags weir_nounsafe $(ARGS) ./render/view/...

test-e2e:
	cd e2e && go test -vet off -p 2 $(ARGS) ./...
	cd benchmarks && go test -vet off $(ARGS) ./...

# In one workspace, the libraries that the modules share are analysed once.
lint: export GOWORK := $(CURDIR)/bin/go.work
lint: $(LINTER) ## Type-check and lint all code, tests too
	@mkdir -p bin && rm -f $(GOWORK) && go work init $(abspath $(MODULES))
	go vet -tags chaos $(PACKAGES)
	GOGC=200 $(LINTER) run --build-tags chaos $(PACKAGES)

$(CURDIR)/bin/golangci-lint:
	GOFLAGS= GOWORK=off GOBIN=$(CURDIR)/bin go install $(GOLANGCI)

chaos: ## Run the long fault tests, with real processes
	cd e2e && go test -tags chaos -count 1 -parallel 16 -timeout 10m -v ./chaos

bench: ## Compare pages per CPU-second with peers; ARGS=-h lists the flags of any benchmark
	cd benchmarks && go run ./pages $(ARGS)

bench-dev: ## Time a saved view in the shop's dev loop
	cd e2e/browser && go test -run TestDevLoop -dev-saves 20

$(BENCHES:%=bench-%): bench-%:
	cd benchmarks && go run ./$* $(ARGS)

dist: ## Write release archives and checksums to dist/
	go run ./tools/dist
