"""The page of a real worker, in Chromium."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from stream.harness import feeding

MARKUP = '<img src="icon.svg" onload="document.title = 1">'


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on the PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, served):
    """Must ask nothing of another host, break no rule of its policy and raise no error."""
    faults = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda it: "Security Policy" in it.text and faults.append(it.text))
        page.on("request", lambda it: it.url.startswith(served.address) or faults.append(it.url))
        assert "default-src 'none'" in page.goto(served.address).headers["content-security-policy"]
        expect(page.locator(".pipeline")).to_have_count(3)
        yield page
    assert not faults


def test_it_shows_throughput_lag_and_label_shares_as_they_change(page, served):
    card = page.locator(".pipeline", has_text=served.tweets.name)
    with feeding(served.tweets.input):
        expect(card.locator("[data-slot=rate]")).to_have_text(re.compile(r"^[1-9]\d+$"))
        expect(card.locator(".bars li").first).to_have_text(re.compile(r"P\s+100%"))
    expect(card.locator("[data-slot=lag]")).to_have_text("0")
    expect(card).to_contain_text("sentiment-en@")
    expect(card).to_contain_text("running")
    page.route("**/status", lambda route: route.abort())
    expect(page.get_by_role("alert")).to_have_text("The worker does not answer.")


def test_a_text_is_tried_by_keyboard_alone(page, served):
    answer, keyboard = page.get_by_role("status"), page.keyboard
    keyboard.press("Tab")
    keyboard.press("Tab")
    keyboard.insert_text("what a wonderful day")
    keyboard.press("Control+Enter")
    expect(answer.locator(".verdict .tag")).to_have_text("P")
    expect(answer.locator("[data-slot=evidence] li").first).to_contain_text("wonderful")
    expect(answer.locator(".votes li").nth(1)).to_have_text(re.compile(r"\w+ P"))
    for key in ("Tab", "ArrowDown", "Tab", "Tab", "Enter"):
        keyboard.press(key)
    expect(answer).to_contain_text("topics-gov@")
    page.get_by_role("textbox", name="Try a text").fill(" ")
    page.get_by_role("button", name="Classify").click()
    expect(answer).to_contain_text("holds no text")


def test_markup_in_labels_and_words_stays_text(page):
    def with_markup(route):
        reply = route.fetch()
        marked = MARKUP.replace('"', '\\"')
        route.fulfill(
            response=reply, body=re.sub(r'"(P|lovely)"', lambda _: f'"{marked}"', reply.text())
        )

    page.route(re.compile("/(status|classify)$"), with_markup)
    page.locator("textarea").fill(f"lovely {MARKUP}")
    page.get_by_role("button", name="Classify").click()
    for place in (".verdict", ".votes", "[data-slot=evidence]", ".pipeline .bars"):
        expect(page.locator(place).first).to_contain_text(MARKUP)
    assert page.locator("main img").count() == 0
    assert page.title() == "streamjury"


def test_it_follows_the_colour_scheme_and_fits_a_phone(page):
    def brightness(scheme):
        page.emulate_media(color_scheme=scheme)
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return sum(map(int, re.findall(r"\d+", colour)))

    assert brightness("dark") < 100 < 700 < brightness("light")
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 340
