"""One detector from the mean of several fine-tuned ones: a model soup (Wortsman et al. 2022)."""

from collections.abc import Sequence

import numpy as np

from ..datasets.dataset import Dataset
from ..detectors.card import THRESHOLD
from ..detectors.networks.restoring import restore_network
from ..detectors.networks.runtime import inference_runtime
from ..detectors.store import new_file, read_model, save_model
from ..errors import HatelensError
from ..progress import Progress, silent
from ..text.words import fingerprint
from ..workspace.folders import Workspace
from .effects import scoring_weights, teach_effects
from .fitting import calibrate, read_examples
from .run import TrainingRun
from .train import validation_posts


def average_models(
    names: Sequence[str],
    dataset: Dataset,
    name: str,
    workspace: Workspace,
    overwrite: bool = False,
    progress: Progress = silent,
) -> None:
    """Save the models' mean, calibrated on the data's validation split, with its own effect head.

    Runs from one pretrained encoder err in different ways but stay close enough to average, so
    the mean gains much of what an ensemble would, at the size and speed of one model.
    """
    target = new_file(name, workspace, overwrite)
    cards, weights = zip(*(read_model(each, workspace) for each in names), strict=True)
    first = cards[0]
    for card in cards:
        alike = (card.pin, card.recipe.anchors, card.data_checksum) == (
            first.pin,
            first.recipe.anchors,
            dataset.checksum,
        )
        if not (card.recipe.fine_tuned and alike):
            raise HatelensError(
                f"{card.name} cannot join the average. Give fine-tuned Space Models that share "
                f"their encoder and anchors, and were trained on {dataset.name}."
            )
    mean = {
        key: np.mean([w[key] for w in weights], axis=0, dtype=np.float32).astype(value.dtype)
        for key, value in scoring_weights(weights[0]).items()
    }
    validation = validation_posts(dataset, cards)
    seen = frozenset().union(*(card.seen for card in cards))
    learned = frozenset().union(*(card.trained_on for card in cards))
    card = first.model_copy(
        update={
            "name": target.stem,
            "averaged": [card.recipe for card in cards],
            "threshold": THRESHOLD,  # the mean is calibrated anew
            "seen": seen,
            "validated": (seen - learned) | frozenset(map(fingerprint, validation["text"])),
        }
    )
    network = inference_runtime(restore_network(card, mean, workspace)).network
    calibrate(network, read_examples(network, validation))
    calibrated = {key: getattr(network, key).cpu().numpy() for key in ("scale", "constant")}
    mean = {key: np.asarray(w) for key, w in mean.items()} | calibrated
    run = TrainingRun(dataset.split("train"), validation, workspace, progress, [])
    save_model(card, teach_effects(card, mean, run, earlier=weights[0]), workspace, overwrite)
