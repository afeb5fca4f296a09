PYTHON ?= python3
BIN := .venv/bin
HATELENS := $(BIN)/python -m core

.PHONY: run test assets weights results
.SECONDARY:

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
TRAIN := $(HATELENS) train --dataset hate-mix --overwrite
AVERAGE := $(HATELENS) models average --dataset hate-mix --overwrite
GRU := gru --units 96 --epochs 3
VARIANTS := gender-hard gender-soft race-hard race-soft
MODELS := space ssm semi-ssm gru $(VARIANTS:%=gru-%)
STUDIES := fahim fahim-losses fahim-encoders

assets: weights results
weights: $(MODELS:%=weights-%)
results: $(MODELS:%=lexicon-%) $(STUDIES:%=study-%)

new-space: .venv/installed
	$(TRAIN) space --epochs 5 --seed 0 --name $@-a
	$(TRAIN) space --epochs 2 --seed 1 --name $@-b
	$(AVERAGE) $@-a $@-b --name $@-ab
	$(HATELENS) train space --dataset hate-mix-finish --start $@-ab --epochs 1 --seed 2 \
		--name $@-c --overwrite
	$(AVERAGE) $@-ab $@-c --name $@

new-ssm new-semi-ssm: new-%: .venv/installed
	$(TRAIN) $* --name $@

new-gru: .venv/installed
	$(TRAIN) $(GRU) --name $@

new-gru-%: .venv/installed
	$(TRAIN) $(GRU) --bias $(subst -, --debias ,$*) --name $@

weights-%: new-%
	$(HATELENS) models export $< assets/models/$*.safetensors --overwrite

lexicon-%: .venv/installed
	$(HATELENS) lexicon --model $* --dataset vidgen --min-count 3 \
		--out assets/results/lexicons/vidgen/$*.parquet

study-%: .venv/installed
	$(HATELENS) study $* --out assets/results/$*
