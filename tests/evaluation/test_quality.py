import pandas as pd
import pytest

import core
from core.detectors.loading import model_checksum
from core.evaluation.quality import confusion, quality_scores
from core.evaluation.results import cached_predictions


def test_scores_have_their_values_by_hand():
    table = pd.DataFrame({"label": [1, 1, 1, 0, 0], "p_hate": [0.95, 0.5, 0.15, 0.15, 0.05]})
    assert quality_scores(table) == pytest.approx(
        {
            "accuracy": 4 / 5,
            "macro_precision": (1 + 2 / 3) / 2,
            "macro_recall": (2 / 3 + 1) / 2,
            "macro_f1": 0.8,
            "calibration_error": (0.05 + 0.5 + 0.7 + 0.05) / 5,
        }
    )
    assert confusion(table).tolist() == [[2, 0], [1, 2]]


def test_cached_scores_are_whole_so_a_page_and_a_command_agree(shipped, workspace, posts_file):
    direct = core.predict(shipped("gru"), core.load_dataset(posts_file))
    assert list(cached_predictions("gru", str(posts_file), workspace)["p_hate"]) == list(
        direct["p_hate"]
    )


def test_cached_predictions_follow_the_datas_content(shipped, workspace, tmp_path):
    path, rows = tmp_path / "same-name.csv", []
    for labels in ([1, 0], [0, 1]):
        pd.DataFrame({"text": ["go away", "hello, zebra"], "label": labels, "group": "g"}).to_csv(
            path
        )
        rows.append(list(cached_predictions("gru", str(path), workspace)["label"]))
    assert rows == [[1, 0], [0, 1]]


def test_a_hub_models_checksum_follows_its_weights(workspace, tmp_path):
    checksums = set()
    for weights in (b"one", b"another"):
        (tmp_path / "model.safetensors").write_bytes(weights)
        checksums.add(model_checksum(f"hf:{tmp_path}", workspace))
    assert len(checksums) == 2
