"""What the search knows of a section: its words, and the terms and questions that it sets out."""

import re

from bs4 import BeautifulSoup
from sphinx import addnodes

UNSEARCHED = "svg, .solution, .aside, .ways"
TERM = re.compile(r"\w[\w' –-]{1,40}")  # a sentence in bold has punctuation, or is longer
LABEL = re.compile(r"\w+\.\w+")  # as in Exercise 6.7
SCRIPTS = {
    "msup": str.maketrans("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"),
    "msub": str.maketrans("0123456789ijt", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₜ"),
    "mover": str.maketrans("ˆ˜¯", "\u0302\u0303\u0304"),  # these sit on the letter before them
}


def as_text(heading: str) -> str:
    """A result's title can hold no MathML, so $R^2$ is written there as R²."""
    soup = BeautifulSoup(heading, "html.parser")
    for kind, characters in SCRIPTS.items():
        for script in soup.select(f"{kind} > :last-child"):
            script.string = script.get_text().translate(characters)
    return " ".join(soup.get_text().split())


def searchable(html: str) -> str:
    return _respelt(_without(html, f"math, {UNSEARCHED}").get_text(" "))


def index_of(html: str) -> addnodes.index:
    """A search for a term in bold, or for a question by its number, leads straight to it."""
    soup = _without(html, UNSEARCHED)
    places = {bold.get_text(): str(bold["id"]) for bold in soup.select("strong[id]")}
    places = {term: place for term, place in places.items() if TERM.fullmatch(term)}
    for title in soup.select(".card[id] > h4"):
        assert title.parent
        name = title.get_text().replace(";", ",")
        places |= dict.fromkeys([name, *LABEL.findall(name)], str(title.parent["id"]))
    entries = [
        ("single", _respelt(re.sub("[-–]", hyphen, name)), place, "main", None)
        for name, place in places.items()
        for hyphen in "- "
    ]
    return addnodes.index(entries=list(dict.fromkeys(entries)))


def _respelt(text: str) -> str:
    """Half of all books write "heteroscedastic". excerpts.js does the same to a query."""
    return text.replace("scedast", "skedast")


def _without(html: str, selector: str) -> BeautifulSoup:
    soup = BeautifulSoup(html, "html.parser")
    for element in soup.select(selector):
        element.extract()
    return soup
