PYTHON ?= python3
BIN := .venv/bin
HATELENS := $(BIN)/python -m core

.PHONY: run test assets weights results

run: .venv/installed
	$(HATELENS) app

test: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/pytest

.venv/installed: requirements.txt constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/dev-installed: .venv/installed requirements-dev.txt
	$(BIN)/pip install -r requirements-dev.txt
	command -v chromium || $(BIN)/playwright install chromium
	touch $@

# Everything under assets/models and assets/results, from the product's own commands.
GRU := gru --units 96 --epochs 4
VARIANTS := gender-hard gender-soft race-hard race-soft
MODELS := space ssm semi-ssm gru $(VARIANTS:%=gru-%)
STUDIES := fahim fahim-losses fahim-encoders

assets: weights results
weights: $(MODELS:%=weights-%)
results: $(MODELS:%=lexicon-%) $(STUDIES:%=study-%)

recipe = $(if $(findstring gru-,$1),$(GRU) --bias $(word 2,$(subst -, ,$1)) \
	--debias $(word 3,$(subst -, ,$1)),$(if $(filter gru,$1),$(GRU),$(if $(filter space,$1),space --epochs 5,$1)))

weights-%: .venv/installed
	$(HATELENS) train $(call recipe,$*) --dataset hate-mix --name new-$* --overwrite
	$(HATELENS) models export new-$* assets/models/$*.safetensors --overwrite
	$(HATELENS) models delete new-$*

lexicon-%: .venv/installed
	$(HATELENS) lexicon --model $* --dataset vidgen --min-count 3 \
		--out assets/results/lexicons/vidgen/$*.parquet

study-%: .venv/installed
	$(HATELENS) study $* --out assets/results/$*
