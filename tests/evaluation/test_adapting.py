import pandas as pd
import pytest

import core
from benchmarks.adapting import RULE
from core.evaluation.adapting import _gain
from core.review.queue import Decision
from core.review.store import create_queue
from core.workspace.jobs import JOBS


@pytest.mark.parametrize(
    ("mended", "broken", "start"),
    [
        (6, 0, "It is better"),
        (5, 0, "It is not clearly"),
        (2, 2, "It is no better"),
        (0, 6, "It is worse"),
    ],
)
def test_a_gain_is_claimed_only_if_a_sign_test_bears_it_out(mended, broken, start):
    changes = [(False, True)] * mended + [(True, False)] * broken + [(True, True)] * 20
    assert _gain(pd.DataFrame(changes, columns=["before", "after"])).startswith(start)


def test_too_few_decisions_are_refused_before_any_training(posts_file, tmp_path):
    pd.read_csv(posts_file).groupby("label").head(9).to_csv(tmp_path / "few.csv")
    with pytest.raises(core.HatelensError, match="9 hateful posts and 9 others"):
        core.adapt(core.load_dataset(tmp_path / "few.csv"), "few")


def test_one_button_learns_a_communitys_rule_and_forgets_little(open_page, workspace, shipped):
    rows = [(text, choice) for choice, texts in RULE["decided"].items() for text in texts]
    queue = create_queue(pd.DataFrame({"text": [text for text, _ in rows]}), "age", workspace)
    queue.decide([Decision(post, choice) for post, (_, choice) in enumerate(rows)])
    app = open_page("review", queue="age", part="Results")
    next(button for button in app.button if button.label.startswith("Learn")).click().run()
    job = JOBS.latest(workspace, "adapt")
    job.process.wait()
    assert job.failure() is None
    general = app.run().dataframe[0].value.query("figure == 'Verdicts right'").iloc[-1]
    assert general["n"] > 1000 and general["after"] > general["before"] - 2
    before, after = (
        (model.predict(RULE["fresh"]["hate"]) >= 0.5).mean()
        for model in (shipped("space"), core.load_detector("age-rules"))
    )
    assert before < after and after >= 0.8
    assert (
        core.classify(core.load_detector("age-rules"), "You idiot").at[0, "category"] == "offensive"
    )
