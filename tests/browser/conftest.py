import pytest
from playwright.sync_api import expect

from benchmarks.browser import chromium, new_page, serving


@pytest.fixture(scope="session")
def serve(tmp_path_factory):
    """The dashboard as a new user has it: started by `app`, with no data sets."""
    empty = {"HATELENS_DATA": str(tmp_path_factory.mktemp("no-data"))}
    return lambda *options, **settings: serving(*options, **empty | settings)


@pytest.fixture(scope="session")
def url(serve):
    with serve() as server:
        yield server.url


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def _context(browser):
    """One for all tests, since a new one takes seconds to load Streamlit's scripts."""
    return new_page(browser).context


@pytest.fixture
def page(_context):
    _context.clear_cookies()  # which makes it a stranger to the server
    page = _context.new_page()
    yield page
    expect(page.get_by_test_id("stException")).to_have_count(0, timeout=1000)
    page.close()


@pytest.fixture(scope="session")
def upload():
    from benchmarks.browser import settle

    def give(page, path):
        """The input drops a file that is set while the page is still being drawn, so try again."""
        for _ in range(5):
            settle(page)
            page.locator("input[type=file]").set_input_files(path)
            page.wait_for_timeout(1500)
            if page.get_by_test_id("stFileUploader").get_by_text(path.stem).count():
                break
        settle(page)

    return give
