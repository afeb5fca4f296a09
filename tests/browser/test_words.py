import re

import pandas as pd
from playwright.sync_api import expect

from benchmarks.browser import settle, visit, write
from core.evaluation.results import shipped_result
from core.explain.browsing import paired, strongest
from core.plots.words import sunburst
from core.text.mask import mask


def click(page, target):
    box = target.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.up()
    settle(page)


def test_an_awkward_table_still_draws_a_whole_sunburst(page):
    """A word is also a topic and a class, one is markup, and a name is never flagged."""
    rows = [
        ("hate", "hate", "hate", -0.5, None),
        ("rats", "hate", "animals", -0.6, None),
        ("hate", "non-hate", "hate", 0.5, None),
        ("<i>", "non-hate", "other", 0.5, None),
        ("women", "group", "gender", 0.0, 0.0),
    ]
    table = pd.DataFrame(rows, columns=["word", "leans", "topic", "bias_score", "mention"])
    page.set_content(sunburst(table.assign(count=9)).to_html())
    expect(page.locator(".sunburstlayer .slice")).to_have_count(3 + 5 + 5)
    expect(page.locator("text.slicetext", has_text="<i>")).to_be_visible()


def test_a_click_on_the_sunburst_shows_that_word_and_a_reload_keeps_it(page, url):
    table = shipped_result("lexicons", "space", "vidgen")
    top = strongest(table, 20, 8).query("leans == 'hate' and word != topic")
    word = next(w for w in top["word"] if mask(w) == w and len(w) < 16)
    scores = table.set_index("word")["bias_score"]
    visit(page, f"{url}/words")
    click(page, page.locator("text.slicetext", has_text=re.compile(f"^{word}$")))
    expect(page).to_have_url(f"{url}/words?word={word}")
    page.reload()
    expect(page.get_by_role("heading", name=f"“{word}”")).to_be_visible()
    expect(page.locator(".figure strong").first).to_have_text(f"{scores[word]:+.2f}")
    write(page, "Find a word", "Friend")
    expect(page.locator(".figure strong").first).to_have_text(f"{scores['friend']:+.2f}")


def test_a_click_among_the_changes_shows_that_word_in_both_models(page, url):
    tables = [shipped_result("lexicons", name, "vidgen") for name in ("gru", "gru-race-hard")]
    row = paired(*tables, 8).query("sure").iloc[5]
    visit(page, f"{url}/words?scorer=GRU&against=gru-race-hard")
    click(page, page.locator(".scatterlayer .trace").nth(2).locator(".point").nth(5))
    expect(page.get_by_role("heading", name=f"“{mask(row['word'])}”")).to_be_visible()
    scores = page.locator(".figure", has_text="Bias score").locator("strong")
    expect(scores).to_have_text([f"{row['bias_score']:+.2f}", f"{row['bias_score_2']:+.2f}"])
