"""Every control of every page comes back after a reload, after Back, and from a link."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.browser import await_charts, choose, new_page, press, settle, visit, write

CONTROLS = r"""() => {
  const kinds = ['Selectbox', 'MultiSelect', 'Slider', 'Checkbox', 'NumberInput', 'TextInput',
                 'TextArea', 'ButtonGroup', 'Radio'].map(kind => '.st' + kind);
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  return Object.fromEntries(all(document, `.stMain [class*=st-key-]:has(> :is(${kinds}))`).map(
    control => [control.className.match(/st-key-(\S+)/)[1], [
      ...all(control, 'input, textarea').map(box => [box.value, box.checked]),
      ...all(control, '[aria-checked=true], [data-tag]').map(chosen => chosen.textContent),
    ]]));
}"""
WORDS = """() => [...document.querySelectorAll(
    '.finding, .figures, .verdict, .post, .stAlert, [data-testid=stCaptionContainer], .chart text')]
  .map(part => part.textContent).sort()"""
MARKS = """() => [...document.querySelectorAll('.chart .point')].flatMap(mark => {
  const [own, chart] = [mark, mark.closest('.chart')].map(part => part.getBoundingClientRect());
  return [own.right - chart.x, own.bottom - chart.y];
})"""


def pick(label, option):
    def act(page):
        choose(page, label, re.compile(f"^{re.escape(option)}"))
        if page.get_by_role("listbox").count():  # one that takes several stays open
            page.keyboard.press("Escape")

    return act


def tap(name):
    return lambda page: press(page, name)


def flip(label):
    return lambda page: page.get_by_text(label, exact=True).first.click()


def nudge(label):
    return lambda page: page.get_by_role("slider", name=label).press("ArrowRight")


def count(label, value):
    def act(page):
        page.get_by_role("spinbutton", name=label).fill(value)
        page.keyboard.press("Tab")

    return act


def typing(label, text):
    return lambda page: write(page, label, text)


def expert(*acts):
    def act(page):
        press(page, "Expert settings")
        for each in acts:
            each(page)
            settle(page, 600)
        page.get_by_role("heading", level=1).click()

    return act


def answer(page):
    page.get_by_test_id("stRadioOption").nth(1).click()


def strike(page):
    page.locator(".post").first.get_by_text("love").click()


def optional_words(page):
    page.get_by_text("More words").click()
    for label in ("Words that name", "MAC's targets", "MAC's neutral", "RNSA's"):
        write(page, label, "kitten")


# A view: its choices, then what is private, then the controls that another view changes.
# fmt: off
VIEWS = {
    "": ([], [typing("Post", "Sikhs cook a good meal")], []),
    "classify": (
        [pick("Model", "GRU"), pick("Bias", "Race"), pick("Debiasing", "Soft"),
         pick("Compare with", "Semi-SSM"), tap("Attributions")],
        [typing("Post", "I love women"), strike], ["embedding", "strength", "example"]),
    "review": (
        [pick("Model", "GRU"), pick("Order", "Least sure"), pick("Show", "Still to decide")],
        [typing("Find", "the"), tap("Next")], ["queue", "part"]),
    "review?queue=sample": (
        [tap("Results"), tap("Workload"), count("Posts a day", "500"), count("Flags a day", "90")],
        [typing("Save the model", "careful")], ["queue", "model"]),
    "embeddings": (
        [pick("Bias", "Age"), pick("Debiasing", "Soft"), expert(nudge("Bias directions")),
         nudge("Strength")], [], ["embedding", "lab"]),
    "embeddings?embedding=glove-twitter-200": (
        [pick("Embedding", "GloVe, small"), expert(flip("The paper's protocol"))],
        [], ["bias", "method"]),
    "embeddings?bias=race": (
        [tap("Explore"), nudge("Words to search")],
        [typing("Word", "teacher"), typing("As this", "king"), typing("is to the word", "queen")],
        ["embedding", "bias", "method"]),
    "embeddings?lab=Word+list": (
        [], [typing("Defining sets", "cat, dog"), typing("Groups", "cat: aloof"), optional_words,
             typing("Save as", "pets")], ["embedding", "bias", "method", "lab"]),
    "words": (
        [pick("Model", "GRU"), pick("Compare with", "Semi-SSM"), nudge("Words of each"),
         nudge("Fewest")], [typing("Find a word", "two words")], ["corpus"]),
    "audit": (
        [pick("Data", "HateXplain"), pick("Detector", "GRU"), pick("Compare with", "Semi-SSM"),
         pick("Group by", "The race"), nudge("Flag at"), nudge("Share of your"), tap("Regression"),
         expert(pick("Reference group", "Asian"), flip("Plain Wald tests"))],
        [], ["flips", "equal"]),
    "audit?rival=gru": (
        [flip("Equal recall"), nudge("Hate caught"), tap("Posts"), pick("Error", "Non-hate"),
         pick("Group", "women"), pick("Made by", "GRU"), tap("Hate missed")],
        [], ["audited", "detector", "rival", "by", "flips", "prevalence"]),
    "audit?audited=vidgen": ([flip("Swap groups")], [], ["audited", "detector", "rival"]),
    "compare": (
        [pick("Models", "SSM"), pick("Data sets", "Davidson"), tap("Macro-F1")],
        [], ["counted", "compared-repository"]),
    "train": (
        [pick("Data", "HateXplain"), tap("Hate and offence"), pick("Bias", "Race"),
         pick("Debiasing", "Soft"), nudge("Strength"), pick("Remedy", "Group DRO"),
         pick("Groups to even", "The group named"), count("Epochs", "4"), count("Seed", "7")],
        [typing("Save as", "thesis")], ["kind", "embedding", "mine"]),
    "study": (
        [pick("Study", "Sun's study"), pick("Gap", "SBIC"), pick("Data", "SBIC"),
         pick("Bias", "Race"), pick("Metric", "MAC"), pick("Table", "Table 3")], [], ["mode"]),
    "study?study=remedies-targets": (
        [tap("Build one"), pick("Embeddings", "GloVe, small"), pick("Data sets", "Vidgen"),
         pick("Biases", "Age"), pick("Methods", "LEACE"), pick("Remedies", "Reweighing"),
         pick("Also test on", "Davidson"), pick("saved models", "Space Model"), count("Seeds", "5"),
         expert(count("GRU units", "64"), count("Epochs", "3"), flip("The paper's protocol"))],
        [typing("Title", "My thesis")], []),
    "learn": (
        [tap("Next"), tap("Next"), tap("Next"), tap("Soft")],
        [typing("and a word", "pilot"), answer], []),
}
# fmt: on


@pytest.fixture(scope="module")
def another_browser(browser):
    page = new_page(browser)
    yield page
    page.context.close()


@pytest.fixture
def stranger(another_browser):
    another_browser.context.clear_cookies()
    return another_browser


def read(page):
    settle(page, 400)
    await_charts(page)
    return [page.evaluate(part) for part in (CONTROLS, WORDS, MARKS)]


def state(page):
    """Once it has stopped changing."""
    before = None
    while (now := read(page)) != before:
        before = now
    return now


def shows(page, expected):
    """It may take a while, since a page draws its controls before it has loaded them."""
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    expected = [*expected[:2], pytest.approx(expected[2], abs=3)]  # pixels
    for _ in range(20):
        if (found := read(page)) == expected:
            break
    for part, expected_part in zip(found, expected, strict=True):
        assert part == expected_part


def go(page, name):
    page.get_by_test_id("stTopNavLink").filter(has_text=name).click()
    expect(page).to_have_url(re.compile(f"/{name.lower()}"))
    settle(page)


def do(page, acts):
    for act in acts:
        act(page)
        settle(page, 250)
    return state(page)


@pytest.mark.parametrize("view", VIEWS)
def test_choices_and_numbers_come_back(page, stranger, url, view):
    choices, private, elsewhere = VIEWS[view]
    visit(page, f"{url}/{view}")
    at_first = read(page)[0]
    chosen = do(page, choices)
    link = page.url
    whole = do(page, [*private, flip("Mask slurs")])
    assert page.url == link
    unchanged = {key for key, value in whole[0].items() if at_first.get(key) == value}
    assert unchanged <= set(elsewhere)

    stranger.goto(link)
    shows(stranger, chosen)
    stranger.goto("about:blank")
    page.reload()
    shows(page, whole)
    if view in ("train", "classify"):
        go(page, "Embeddings")
        pick("Bias", "Religion")(page)  # which these pages share
    else:
        go(page, "Review" if view == "learn" else "Learn")
    page.go_back()
    expect(page).to_have_url(link)
    shows(page, whole)


def test_a_post_and_the_choices_follow_through_the_menu(page, url):
    visit(page, f"{url}/audit?audited=sbic&threshold=0.3")
    audit = state(page)
    page.get_by_role("link", name="Home").click()
    settle(page)
    page.get_by_role("textbox", name="Post").fill("Sikhs cook a good meal")
    go(page, "Classify")
    expect(page.locator(".post")).to_have_text("Sikhs cook a good meal")
    page.reload()
    expect(page.locator(".post")).to_have_text("Sikhs cook a good meal")
    go(page, "Audit")
    shows(page, audit)


def test_a_tables_columns_and_labels_outlast_the_page(page, url, upload, tmp_path):
    rows = [f"{kind} post number {n},{kind},x" for n in range(60) for kind in ("keep", "remove")]
    (tmp_path / "mine.csv").write_text("\n".join(["said,ruling,more", *rows]))
    visit(page, f"{url}/train?data=Your+own+table…")
    upload(page, tmp_path / "mine.csv")
    do(page, [pick("Text column", "said"), pick("Label column", "ruling")])
    expect(page.get_by_text("To go on, choose under")).to_be_visible()
    do(page, [pick("Labels that mean hate", "remove")])
    go(page, "Audit")
    pick("Data", "Your own table")(page)
    page.go_back()
    page.reload()
    expect(page.get_by_text("Counted as hate: remove (60)")).to_be_visible()
    expect(page.get_by_role("button", name="Train")).to_be_enabled()
    assert "ruling" not in page.url


def test_on_a_slow_device_the_next_page_leaves_this_ones_address_alone(page, url):
    visit(page, link := f"{url}/embeddings?bias=race&lab=Explore")
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
    go(page, "Train")
    expect(page).to_have_url(f"{url}/train?bias=race")
    page.go_back()
    expect(page).to_have_url(link)
