import tomllib

import core
from core.evaluation.results import shipped_result
from core.workspace.jobs import JOBS


def press(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def findings(app):
    return [block.proto.body for block in app.get("html") if 'class="finding"' in block.proto.body]


def test_compare_opens_on_the_shipped_models_aucs(open_page):
    table = open_page("compare").dataframe[1].value.set_index(["dataset", "model"])
    theirs = core.audit(shipped_result("audits", "gru", "hatecheck")).aucs["auc"][0]
    assert (len(table), round(table.at[("HateCheck", "GRU"), "auc"] - theirs, 9)) == (9, 0)


def test_the_button_on_audit_shows_a_study_that_was_run_and_else_starts_one(open_page, monkeypatch):
    started = []
    monkeypatch.setattr(JOBS, "start", lambda *arguments: started.append(arguments))
    app = press(open_page("audit"), "Try the remedies")
    assert (len(findings(app)), started) == (2, [])
    assert findings(app)[1].count("With no remedy, ") == 1
    app.selectbox(key="audited").set_value("davidson").run()
    assert len(findings(app)) == 1
    press(app, "Try the remedies")
    ((_, command, (_, content), _, _),) = started
    plan = tomllib.loads(content.decode())
    assert (command, plan["datasets"], plan["by"]) == ("study", ["davidson"], ["dialect"])
    assert plan["positive"] == "hate"  # as in the audit, and not the data set's usual class


def test_audit_compares_two_detectors_at_equal_recall(open_page):
    app = open_page("audit", rival="GRU", equal="true", detail="AUC")
    assert "With Space Model, " in findings(app)[1]
    assert app.code[0].value.endswith("--recall 0.8")


def test_the_lesson_ends_on_the_remedy_that_the_study_found_best(open_page):
    rows = core.open_study("remedies-dialect").tables["trade-offs"].query("outcome == 'fp'")
    app = open_page("learn", step="8. Remedies")
    app.radio[0].set_value(rows.set_index("variant")["closed"].idxmax()).run()
    assert app.success[0].value.startswith("**Right.**")
